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

std::string rates_digest(Model const& model) {
  Digest digest;
  if (model.rates) digest.add(*model.rates);
  return digest.hex();
}

class Run final : public run::Workload {
 public:
  Run(Config config, run::Ranks const& ranks)
      : config_(std::move(config)),
        timeline_(model_.warmup, model_.time, most_blocks(model_)),
        simulation_(make_simulation(model_, config_.tiling, ranks)),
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
    return {simulation_->fraction(), time * model_.sites * lattices(), "attempts",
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
    checkpoint.note("rates", rates_digest(model_));
    checkpoint.note("sweep_seconds", sweep_seconds_);
    simulation_->save(checkpoint);
  }

  void load(io::Hdf5Reader const& checkpoint) override {
    if (checkpoint.text("rates") != rates_digest(model_)) {
      throw InputError("cannot resume: tasep.rates holds other rates than the run began with");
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
    return write_results(config_, simulation_->record(), history_, sweep_seconds_, arrays);
  }

  void assist_save() const override { simulation_->assist_save(); }
  void assist_finish() override { std::ignore = simulation_->record(); }

 private:
  [[nodiscard]] double lattices() const { return 1.0 * model_.points() * model_.replicas; }

  // A sweep that was begun for a shorter time has moments that this run does not list.
  void extend_history() {
    Traffic last{};
    for (Traffic const& now : simulation_->traffic()) {
      int const moment = timeline_.moment_from(now.time);
      if (timeline_.times[moment] != now.time) continue;
      if (moment > static_cast<int>(history_.rows())) {
        double const exposure = (now.time - last.time) * lattices();
        history_.add_row({now.time,
                          static_cast<double>(now.entries - now.exits) / model_.sites / lattices(),
                          static_cast<double>(now.entries - last.entries) / exposure,
                          static_cast<double>(now.exits - last.exits) / exposure});
      }
      last = now;
    }
  }

  Config config_;
  Model const& model_ = config_.model;
  Timeline timeline_;
  std::unique_ptr<Simulation> simulation_;
  io::Table history_;
  double sweep_seconds_ = 0;
};

}  // namespace

run::Plan plan(io::Deck& deck, std::uint64_t seed) {
  Config const config = read_config(deck, seed);
  Model const& model = config.model;
  Layout const layout(model);
  auto const lattices = static_cast<double>(layout.lattices);
  double const slots = lattices * layout.strands * strand_cells * layout.period;
  double const noted =
      slots * (14 + 4 * most_blocks(model)) + 8 * lattices * (most_blocks(model) + 1);
  // The profile is allocated after the sweep's own arrays are freed.
  double const sweep = slots * (3.2 + 16.0 / layout.period);
  double const profile = 8.0 * model.points() * model.sites + slots;
  double const rates = model.rates ? 4.0 * model.sites : 0;
  bool const shared = transfer::device_shares_host_memory();
  double const host = shared ? std::max(profile - sweep, 0.0) : noted + profile;
  run::Plan plan = {
      rates + host,
      noted + sweep + rates,
      "tasep.sites, tasep.replicas, tasep.blocks, or the lists of tasep.alpha and tasep.beta",
      {}};
  plan.sharing = {most_ranks(layout), "each needs a lattice, or some hundred sites of one", host,
                  noted + sweep, 1.5 * noted + profile};
  plan.files = {"profile.csv"};
  if (model.points() > 1) plan.files.emplace_back("phases.csv");
  plan.start_with(
      [config](run::Ranks const& ranks) { return std::make_unique<Run>(config, ranks); });
  return plan;
}

}  // namespace yoke::tasep
