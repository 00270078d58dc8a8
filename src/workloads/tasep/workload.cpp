#include <fmt/format.h>

#include <algorithm>

#include "core/runtime.hpp"
#include "partition.hpp"
#include "results.hpp"
#include "simulation.hpp"
#include "transfer/device.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::tasep {
namespace {

// Covers all that was read from files.
std::string files_digest(Config const& config) {
  Digest digest;
  if (config.model.rates) digest.add(*config.model.rates);
  if (config.model.start_sites) digest.add(*config.model.start_sites);
  for (Gene const& gene : config.genes) {
    digest.add(std::vector{1.0 * gene.model.sites, gene.model.alphas[0], gene.model.betas[0]});
    digest.add(*gene.model.rates);
  }
  return digest.hex();
}

struct Size {
  explicit Size(Config const& config) {
    for (Model const& model : config.models()) {
      lattices += 1.0 * model.points() * model.replicas;
      sites += 1.0 * model.points() * model.replicas * model.sites;
    }
  }

  double lattices = 0, sites = 0;  // In all.
};

std::unique_ptr<Simulation> start(Config const& config, run::Ranks const& ranks) {
  if (config.genes.empty()) return make_simulation(config.model, config.tiling, ranks);
  return make_event_simulation(config.models(), config.tiling);
}

class Run final : public run::Workload {
 public:
  Run(Config config, run::Ranks const& ranks)
      : config_(std::move(config)),
        timeline_(model_.warmup, model_.time, most_blocks(model_)),
        simulation_(start(config_, ranks)),
        history_{{{"time", "attempts per site"},
                  {"density", "particles per site"},
                  {"entry_current", "particles per time"},
                  {"exit_current", "particles per time"}},
                 {}} {}

  [[nodiscard]] io::Table const& history() const override { return history_; }
  [[nodiscard]] std::size_t step() const override { return simulation_->levels(); }
  [[nodiscard]] bool done() const override { return simulation_->done(); }
  [[nodiscard]] bool overshot() const override { return false; }  // load() refuses a shorter time.

  [[nodiscard]] run::Progress progress() const override {
    double const time = simulation_->fraction() * timeline_.times.back();
    return {simulation_->fraction(), time * size_.sites, "attempts",
            fmt::format("time {:.3g}", time)};
  }

  void advance() override {
    Region const region("yoke::tasep::sweep");
    Stopwatch const clock;
    simulation_->advance();
    sweep_seconds_ += clock.seconds();
    extend_history();
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    checkpoint.note("rates", files_digest(config_));
    checkpoint.note("sweep_seconds", sweep_seconds_);
    simulation_->save(checkpoint);
  }

  void load(io::Hdf5Reader const& checkpoint) override {
    if (checkpoint.text("rates") != files_digest(config_)) {
      throw InputError(
          "cannot resume: the files of the deck hold other rates, genes or starting sites than the "
          "run began with");
    }
    if (double const time = checkpoint.number("time"); time > model_.time) {
      throw InputError(fmt::format(
          "cannot resume: the measured time was {} and is now {}; tasep.time may only grow", time,
          model_.time));
    }
    sweep_seconds_ = checkpoint.number("sweep_seconds");
    simulation_->load(checkpoint);
    extend_history();
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    if (!config_.genes.empty())
      return write_gene_results(config_, simulation_->records(), history_, sweep_seconds_, arrays);
    return write_results(config_, simulation_->record(), history_, sweep_seconds_, arrays);
  }

  void assist_save() const override { simulation_->assist_save(); }
  void assist_finish() override { std::ignore = simulation_->record(); }

 private:
  // A sweep that was begun for a shorter time has moments that this run does not list.
  void extend_history() {
    Traffic last{};
    for (Traffic const& now : simulation_->traffic()) {
      int const moment = timeline_.moment_from(now.time);
      if (timeline_.times[moment] != now.time) continue;
      if (moment > static_cast<int>(history_.rows())) {
        double const exposure = (now.time - last.time) * size_.lattices;
        history_.add_row(
            {now.time,
             static_cast<double>(now.particles()) / (size_.sites / size_.lattices) / size_.lattices,
             static_cast<double>(now.entries - last.entries) / exposure,
             static_cast<double>(now.exits - last.exits) / exposure});
      }
      last = now;
    }
  }

  Config config_;
  Model const& model_ = config_.model;
  Size size_{config_};
  Timeline timeline_;
  std::unique_ptr<Simulation> simulation_;
  io::Table history_;
  double sweep_seconds_ = 0;
};

// In bytes, on the device or for the host alone.
struct Memory {
  double books = 0;    // What the host gets a copy of.
  double method = 0;   // What the method needs beside that.
  double profile = 0;  // On the host.
  double rates = 0;
};

Memory memory_for(Config const& config, Method method) {
  Memory memory;
  for (Model const& model : config.models()) {
    Layout const layout = method == Method::sweep ? Layout(model) : Layout(model, 1);
    auto const lattices = static_cast<double>(layout.lattices);
    double const slots = lattices * layout.strands * strand_cells * layout.period;
    double const cuts = most_blocks(model) + 1;
    double const watched =
        8.0 * most_recorded_moments * lattices * static_cast<double>(model.watch.size());
    memory.books +=
        slots * (10 + (model.langmuir() ? 12 : 4) * cuts) + 8 * lattices * cuts + watched;
    memory.method += method == Method::sweep
                         ? slots * (3.2 + 16.0 / layout.period)
                         : slots * (model.langmuir() ? 26 : 10) + 200 * lattices;
    memory.profile +=
        (model.langmuir() ? 16.0 : 8.0) * model.points() * model.sites + slots + watched;
    memory.rates += model.rates ? 4.0 * model.sites : 0;
  }
  return memory;
}

Method method_for(io::Deck const& deck, Config const& config) {
  if (!deck.checkpoint().empty()) return method_of(io::Hdf5Reader(deck.checkpoint()));
  return config.genes.empty() ? method_for(config.model) : Method::events;
}

}  // namespace

run::Plan plan(io::Deck& deck, std::uint64_t seed) {
  Config config = read_config(deck, seed);
  Model const& model = config.model;
  Method const method = method_for(deck, config);
  auto const [books, own, profile, rates] = memory_for(config, method);
  // A sweep's own arrays are freed before the profile is allocated.
  double const freed = method == Method::sweep ? own : 0;
  double const host =
      transfer::device_shares_host_memory() ? std::max(profile - freed, 0.0) : books + profile;
  run::Plan plan = {rates + host,
                    books + own + rates,
                    "tasep.sites, tasep.replicas, tasep.blocks, or the lists of tasep.alpha, "
                    "tasep.beta and tasep.watch",
                    {}};
  plan.sharing = {most_ranks(Layout(model)), "each needs a lattice, or some hundred sites of one",
                  host, books + own, 1.5 * books + profile};
  // Ranks may differ in their devices, so a choice by speed is left to a run that has only one.
  bool const bound =
      !deck.checkpoint().empty() || model.ring || model.langmuir() || !config.genes.empty();
  if (bound) config.tiling.method = method;
  if (bound && method == Method::events)
    plan.sharing = {1, "the event-driven method runs on one rank"};
  plan.files = {"profile.csv"};
  if (model.points() > 1) plan.files.emplace_back("phases.csv");
  if (!model.watch.empty()) plan.files.emplace_back("watch.csv");
  if (!config.genes.empty()) plan.files.emplace_back("genes.csv");
  plan.start_with(
      [config](run::Ranks const& ranks) { return std::make_unique<Run>(config, ranks); });
  return plan;
}

}  // namespace yoke::tasep
