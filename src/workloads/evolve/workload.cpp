
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "checkpoint.hpp"
#include "evolution/score.hpp"
#include "results.hpp"
#include "yoke/run/distributed.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

using namespace evolution;

class EvolveWorkload final : public run::Workload {
 public:
  EvolveWorkload(Setup setup, run::Ranks const& ranks) : setup_(std::move(setup)) {
    auto const evaluator = run::distributed(evaluator_for(setup_), ranks);
    for (Config config = setup_.config; static_cast<int>(seeds_.size()) < setup_.repeats;
         ++config.seed)
      seeds_.emplace_back(config, evaluator);
    means_.columns = history_of(0).columns;
    means_.columns.insert(means_.columns.end(),
                          {{"best_fitness_band", "reward"}, {"validation_fitness_band", "reward"}});
  }

  [[nodiscard]] io::Table const& history() const override {
    return seeds_.size() == 1 ? history_of(0) : means_;
  }
  [[nodiscard]] bool done() const override { return seeds_[furthest_behind()].done(); }

  [[nodiscard]] std::size_t step() const override {
    std::size_t generations = 0;
    for (Evolution const& seed : seeds_) generations += seed.generations();
    return generations;
  }

  [[nodiscard]] bool overshot() const override {
    return std::any_of(seeds_.begin(), seeds_.end(),
                       [](auto const& seed) { return seed.done_after(seed.generations() - 1); });
  }

  [[nodiscard]] run::Progress progress() const override {
    auto const max_steps = static_cast<double>(setup_.config.max_steps);
    run::Progress progress = {0, 0, "steps", {}};
    double best = 0;
    for (std::size_t i = 0; i < seeds_.size(); ++i) {
      int const generations = seeds_[i].generations();
      if (generations == 0) continue;
      double const steps = history_of(i).at(generations - 1, steps_column);
      progress.fraction += std::max(1.0 * generations / setup_.config.generations,
                                    max_steps > 0 ? steps / max_steps : 0) /
                           setup_.repeats;
      progress.work += steps;
      best += history_of(i).at(generations - 1, best_column);
    }
    progress.remark =
        fmt::format("generation {}, best {}", history().rows(), score_text(best / setup_.repeats));
    return progress;
  }

  void advance() override {
    seeds_[furthest_behind()].advance();
    add_means();
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    if (setup_.recording) checkpoint.note("readings", setup_.recording->digest());
    save_labels(checkpoint, setup_.spec.labels);
    for (std::size_t i = 0; i < seeds_.size(); ++i) save_snapshot(checkpoint, prefix(i), seeds_[i]);
  }

  void load(io::Hdf5Reader const& checkpoint) override {
    if (setup_.recording && checkpoint.text("readings") != setup_.recording->digest())
      throw InputError(
          "cannot resume: task.file has other readings than before. To learn on from these, use "
          "evolve.start");
    for (std::size_t i = 0; i < seeds_.size(); ++i)
      seeds_[i].restore(load_snapshot(checkpoint, prefix(i), setup_.config.algorithm));
    add_means();
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    assist_finish();
    means_.values.clear();
    add_means();
    return write_results(setup_, seeds_, results_, arrays);
  }

  void assist_finish() override {
    std::vector<RunResult> results;
    for (Evolution const& seed : seeds_) results.push_back(seed.finish());
    results_ = std::move(results);
  }

  void describe_progress(run::Findings& findings, double seconds) const override {
    std::vector<RunResult> results;
    for (Evolution const& seed : seeds_) {
      if (seed.generations() > 0) results.push_back(seed.best_so_far());
    }
    if (!results.empty()) add_progress(setup_, results, seconds, findings);
  }

 private:
  static std::string prefix(std::size_t seed) {
    return seed == 0 ? "" : fmt::format("repeat{}_", seed + 1);
  }

  [[nodiscard]] io::Table const& history_of(std::size_t seed) const {
    return results_.empty() ? seeds_[seed].history() : results_[seed].history;
  }

  // Once all are done, it is the one that took longest.
  [[nodiscard]] std::size_t furthest_behind() const {
    auto const place = [](Evolution const& one) {
      return std::pair(one.done(), one.done() ? -one.generations() : one.generations());
    };
    return std::min_element(seeds_.begin(), seeds_.end(),
                            [&](auto const& a, auto const& b) { return place(a) < place(b); }) -
           seeds_.begin();
  }

  // A row is added once no seed can change it. A seed that has stopped holds its last values.
  void add_means() {
    if (seeds_.size() == 1) return;
    std::size_t const settled = seeds_[furthest_behind()].generations();
    for (std::size_t row = means_.rows(); row < settled; ++row) {
      std::vector<double> values = {static_cast<double>(row + 1)};
      std::vector<double> bands;
      for (std::size_t column = 1; column < history_of(0).columns.size(); ++column) {
        std::vector<double> seeds;
        for (std::size_t i = 0; i < seeds_.size(); ++i) {
          std::size_t const last = seeds_[i].generations() - 1;
          seeds.push_back(row > last && column == broken_column
                              ? 0
                              : history_of(i).at(std::min(row, last), column));
        }
        Estimate const estimate(seeds);
        bool const counts = column == steps_column || column == broken_column;
        values.push_back(counts ? std::accumulate(seeds.begin(), seeds.end(), 0.0) : estimate.mean);
        if (column == best_column || column == validation_column) bands.push_back(estimate.band);
      }
      values.insert(values.end(), bands.begin(), bands.end());
      means_.add_row(values);
    }
  }

  Setup setup_;
  std::vector<Evolution> seeds_;
  std::vector<RunResult> results_;  // It is empty until all seeds are tested.
  io::Table means_;
};

}  // namespace

std::unique_ptr<run::Workload> make_workload(Setup const& setup, run::Ranks const& ranks) {
  return std::make_unique<EvolveWorkload>(setup, ranks);
}

}  // namespace yoke::evolve
