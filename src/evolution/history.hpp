#pragma once

#include "config.hpp"
#include "yoke/evolution/evolution.hpp"

namespace yoke::evolution {

constexpr double no_score = -std::numeric_limits<double>::infinity();

// A run's row for each generation. The curriculum and the restarts follow from it alone, so a
// checkpoint needs nothing more for them.
class History {
 public:
  // What a generation came to. Members that the run has no column for are ignored.
  struct Row {
    double steps, validation, top_training, mean_training, fall_rate, broken;
    double filled_cells, mean_elite;
    double batched;
  };

  // The search since the last restart.
  struct Attempt {
    int number = 0;  // From 0.
    int first_generation = 0;
  };

  History(Config const& config, bool has_oracle);

  [[nodiscard]] io::Table const& table() const { return table_; }
  [[nodiscard]] int generations() const { return static_cast<int>(table_.rows()); }
  [[nodiscard]] double latest(std::size_t column, double at_first) const {
    return table_.rows() == 0 ? at_first : table_.at(table_.rows() - 1, column);
  }
  // With an oracle, the evaluator's own score in the last validation.
  [[nodiscard]] double latest_batched() const {
    return latest(table_.columns.size() - 1, no_score);
  }

  // These are for the next generation.
  [[nodiscard]] Attempt const& attempt() const { return attempt_; }
  [[nodiscard]] Easing easing() const;
  [[nodiscard]] double fall_penalty() const {
    return level_ < 1 ? 0 : config_.curriculum.fall_penalty;
  }

  void add(Row const& row);
  void restore(std::vector<double> const& values);

 private:
  void follow(int row);

  Config const& config_;
  bool has_oracle_;
  io::Table table_;
  Attempt attempt_;
  double level_ = 0;          // Of the curriculum, from 0 to 1.
  double record_ = no_score;  // The attempt's best validation.
  int record_generation_ = 0;
};

}  // namespace yoke::evolution
