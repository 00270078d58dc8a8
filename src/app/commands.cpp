#include "commands.hpp"

#include <fmt/format.h>

#include "core/runtime.hpp"
#include "core/threads.hpp"
#include "io/signed_file.hpp"
#include "io/text.hpp"
#include "process.hpp"
#include "run/compare.hpp"
#include "run/job.hpp"
#include "run/sweep.hpp"
#include "workloads.hpp"
#include "workloads/evolve/commands.hpp"
#include "yoke/engines/box2d.hpp"

namespace yoke::app {

io::Deck read_deck(DeckOptions const& options) {
  auto deck = io::Deck::from_file(options.path);
  for (auto const& assignment : options.assignments) deck.set(assignment);
  return deck;
}

std::string workload_names() {
  std::string names;
  for (auto const& type : workloads()) names += (names.empty() ? "" : ", ") + type.name;
  return names;
}

void run(DeckOptions const& options, io::Path const& folder, run::Existing existing,
         run::Allocation const& allocation) {
  run::Monitor const monitor = {catch_run_signals()};
  Runtime const runtime;
  allocation.ranks.together([&] {
    run::execute(read_deck(options), workloads(), folder, existing, allocation, monitor);
  });
}

void sweep(DeckOptions const& options, std::vector<std::string> const& axes, io::Path const& folder,
           run::Existing existing, run::Allocation const& allocation) {
  run::Monitor const monitor = {catch_run_signals()};
  Runtime const runtime;
  allocation.ranks.together([&] {
    run::sweep(read_deck(options), run::Grid(axes), workloads(), folder, existing, allocation,
               monitor);
  });
}

bool compare(std::vector<std::string> const& folders, std::string const& page) {
  if (!page.empty()) {
    if (std::string const kind = io::lower_case(io::Path(page).extension().string());
        kind != ".html" && kind != ".htm")
      throw InputError("--report is " + io::excerpt(page) + "; it must end in .html");
    run::write_comparison({folders.begin(), folders.end()}, page);
    return true;
  }
  bool agree = true;
  for (std::size_t i = 1; i < folders.size(); ++i)
    agree = run::compare(folders[0], folders[i]) && agree;
  return agree;
}

void check(DeckOptions const& options, std::string const& picture) {
  run::Job const job(read_deck(options), workloads());
  job.require_runnable();
  if (!picture.empty()) {
    std::string const drawing = evolve::drawing(read_deck(options), job.seed);
    io::replace_own_file(picture, io::with_signature(drawing, io::markup_comment),
                         "Give --draw a new name, such as creature.svg");
  }
  job.announce();
  fmt::print("{}\n# Memory needed: {}\n", job.deck.resolved(), job.memory());
}

void init(std::string const& workload, std::vector<std::string> const& assignments) {
  io::Deck deck;
  deck.set("workload=" + workload, "init");
  for (auto const& assignment : assignments) deck.set(assignment);
  fmt::print("{}", run::Job(deck, workloads()).deck.resolved_with_help());
}

void info() {
  fmt::print("backend: {}\nthreads: {}\n", backend_name(), host_threads());
  for (auto const& [name, value] : run::provenance()) fmt::print("{}: {}\n", name, value);
  fmt::print("box2d: {}\n", engines::box2d_description());
}

}  // namespace yoke::app
