#include "evolution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "labels.hpp"
#include "lineage.hpp"
#include "score.hpp"
#include "yoke/core/error.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

class Evolution final : public run::Workload {
 public:
  Evolution(Setup setup, run::Ranks const& ranks)
      : setup_(std::move(setup)), dealer_(setup_, ranks) {
    for (int i = 0; i < setup_.config.repeats; ++i)
      lineages_.emplace_back(setup_, dealer_, setup_.config.seed + i,
                             i == 0 ? "" : fmt::format("repeat{}_", i + 1));
    means_.columns = lineages_[0].history().columns;
    means_.columns.insert(means_.columns.end(),
                          {{"best_fitness_band", "reward"}, {"validation_fitness_band", "reward"}});
  }

  [[nodiscard]] io::Table const& history() const override {
    return lineages_.size() == 1 ? lineages_[0].history() : means_;
  }
  [[nodiscard]] std::size_t step() const override {
    return static_cast<std::size_t>(sum(&Lineage::generations));
  }
  [[nodiscard]] bool done() const override { return lineages_[furthest_behind()].done(); }
  [[nodiscard]] bool overshot() const override { return sum(&Lineage::overshot) > 0; }

  [[nodiscard]] run::Progress progress() const override {
    auto const latest = [&](Column column) {
      return sum([&](Lineage const& one) { return one.latest(column, 0); });
    };
    int const repeats = setup_.config.repeats;
    return {sum(&Lineage::fraction) / repeats, latest(steps_column), "steps",
            fmt::format("generation {}, best {}", history().rows(),
                        score_text(latest(best_column) / repeats))};
  }

  void advance() override {
    lineages_[furthest_behind()].advance();
    add_means();
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    if (setup_.source.recording) checkpoint.note("readings", setup_.source.recording->digest());
    save_labels(checkpoint, setup_.task().labels());
    for (Lineage const& lineage : lineages_) lineage.save(checkpoint);
  }

  void load(io::Hdf5Reader const& checkpoint) override {
    if (setup_.source.recording && checkpoint.text("readings") != setup_.source.recording->digest())
      throw InputError(
          "cannot resume: task.file has other readings than before. To learn on from these, use "
          "evolve.start");
    for (Lineage& lineage : lineages_) lineage.load(checkpoint);
    add_means();
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    std::vector<Verdict> verdicts;
    for (Lineage& lineage : lineages_) verdicts.push_back(lineage.judge());
    means_.values.clear();
    add_means();
    return present(setup_, verdicts, arrays);
  }

  void describe_stop(run::Findings& findings) const override {
    std::vector<Verdict> verdicts;
    for (Lineage const& lineage : lineages_) {
      if (lineage.generations() > 0) verdicts.push_back(lineage.standing());
    }
    if (!verdicts.empty()) present_stop(setup_, verdicts, findings);
  }

  void assist_finish() override {
    for (Lineage& lineage : lineages_) lineage.judge();
  }

 private:
  template <class Value>
  [[nodiscard]] double sum(Value const& value) const {
    double total = 0;
    for (Lineage const& lineage : lineages_) total += std::invoke(value, lineage);
    return total;
  }

  // Once all are done, it is the one that took longest.
  [[nodiscard]] std::size_t furthest_behind() const {
    auto const place = [](Lineage const& one) {
      return std::pair(one.done(), one.done() ? -one.generations() : one.generations());
    };
    return std::min_element(lineages_.begin(), lineages_.end(),
                            [&](auto const& a, auto const& b) { return place(a) < place(b); }) -
           lineages_.begin();
  }

  // A row is added once no seed can change it. A seed that has stopped holds its last values.
  void add_means() {
    if (lineages_.size() == 1) return;
    std::size_t const settled = lineages_[furthest_behind()].generations();
    for (std::size_t row = means_.rows(); row < settled; ++row) {
      std::vector<double> values = {static_cast<double>(row + 1)};
      std::vector<double> bands;
      for (std::size_t column = 1; column < lineages_[0].history().columns.size(); ++column) {
        std::vector<double> seeds;
        for (Lineage const& lineage : lineages_) {
          std::size_t const last = lineage.generations() - 1;
          seeds.push_back(row > last && column == broken_column
                              ? 0
                              : lineage.history().at(std::min(row, last), column));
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
  Dealer dealer_;
  std::deque<Lineage> lineages_;
  io::Table means_;
};

}  // namespace

std::unique_ptr<run::Workload> make_evolution(Setup const& setup, run::Ranks const& ranks) {
  return std::make_unique<Evolution>(setup, ranks);
}

}  // namespace yoke::evolve
