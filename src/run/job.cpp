#include "job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "io/text.hpp"
#include "progress_line.hpp"
#include "transfer/device.hpp"
#include "yoke/core/detail/stopwatch.hpp"

namespace yoke::run {

Job::Job(io::Deck given, WorkloadTypes const& types) : deck(std::move(given)) {
  std::vector<std::string> names;
  for (auto const& type : types) names.push_back(type.name);
  auto const& type = types[deck.choice("workload", std::nullopt, names, "What to run.")];
  workload = type.name;
  seed = deck.integer("seed", 1, {0, std::numeric_limits<std::int64_t>::max()},
                      "Decides every random number.");
  checkpoint_seconds =
      deck.real("checkpoint.seconds", 60, {0, std::numeric_limits<double>::infinity()},
                "The time between checkpoints. One is also written at a stop and at the end.",
                io::OnResume::free);
  Stopwatch const clock;
  try {
    plan = type.plan(deck, seed);
  } catch (SettingError const& error) {
    deck.refuse(error.key, error.allowed);  // Only the deck knows the file and the line.
  }
  plan.warnings.insert(plan.warnings.begin(), deck.warnings().begin(), deck.warnings().end());
  reading_seconds = clock.seconds();
}

void Job::announce() const {
  constexpr std::size_t most_listed = 12;
  if (auto keys = deck.stored_departures(); !keys.empty()) {
    if (std::size_t const count = keys.size(); count > most_listed) {
      keys.resize(most_listed);
      keys.push_back(fmt::format("and {} more", count - most_listed));
    }
    say(fmt::format("Note: these keys keep their values from the stored deck: {}.",
                    fmt::join(keys, "; ")));
  }
  for (std::string const& note : plan.notes) say(note);
  for (std::string const& warning : plan.warnings) say("Warning: " + warning);
}

void Job::require_runnable(Ranks const& working) const {
  if (!plan.missing.empty()) throw InputError(plan.missing);
  auto const require = [&](double needed, double free, char const* place) {
    if (needed <= free) return;
    throw InputError(fmt::format("the run needs {} of memory on the {}, where {} is free; lower {}",
                                 io::format_bytes(needed), place, io::format_bytes(free),
                                 plan.size_keys));
  };
  bool const shared = transfer::device_shares_host_memory();
  bool const has_gpu = !shared && !transfer::missing_device();
  // A scheduler may show each rank only its own GPU, so sharers are counted by device identity.
  int const users_of_gpu = working.neighbours_with(has_gpu ? transfer::device_identity() : "");
  double const others_part = 1 - 1.0 / working.size();
  double const host = plan.host_bytes - others_part * plan.sharing.host_bytes;
  double const device = plan.device_bytes - others_part * plan.sharing.device_bytes;
  auto const neighbours = static_cast<double>(working.on_this_node().size());
  double const gathered = working.leads() && working.size() > 1 ? plan.sharing.leader_bytes : 0;
  double const own = host + (shared ? device : 0);
  require(own + gathered, transfer::free_host_bytes(), "host");
  require(neighbours * own + gathered, transfer::free_node_bytes(), "host");
  if (has_gpu) require(users_of_gpu * device, transfer::free_device_bytes(), "device");
}

std::string Job::memory() const {
  if (transfer::device_shares_host_memory()) {
    return io::format_bytes(plan.host_bytes + plan.device_bytes);
  }
  return fmt::format("{} on the host and {} on the device", io::format_bytes(plan.host_bytes),
                     io::format_bytes(plan.device_bytes));
}

}  // namespace yoke::run
