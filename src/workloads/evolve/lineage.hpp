#pragma once

#include "dealer.hpp"
#include "verdict.hpp"
#include "yoke/io/table.hpp"

namespace yoke::evolve {

// The columns of the history that a run reads back.
enum Column { steps_column = 1, best_column = 2, validation_column = 3, broken_column = 7 };

// The run of one seed. Its arrays in a checkpoint have names that start with `prefix`.
class Lineage {
 public:
  Lineage(Setup const& setup, Dealer const& dealer, std::uint64_t seed, std::string prefix);

  // Once judged, its last row takes in the last validation.
  [[nodiscard]] io::Table const& history() const { return judged_ ? *judged_ : history_; }
  [[nodiscard]] int generations() const { return static_cast<int>(history_.rows()); }
  [[nodiscard]] bool done() const { return stops_after(generations()); }
  [[nodiscard]] bool overshot() const { return stops_after(generations() - 1); }
  [[nodiscard]] double latest(Column column, double at_first) const {
    return generations() == 0 ? at_first : history().at(generations() - 1, column);
  }

  // Of the longest that it can take.
  [[nodiscard]] double fraction() const;

  // Plays a generation. If that throws, nothing has changed.
  void advance();

  void save(io::Hdf5Writer& checkpoint) const;
  void load(io::Hdf5Reader const& checkpoint);

  // The champion so far, with no test. There must have been a generation.
  [[nodiscard]] Verdict standing() const;

  // The last call: a last validation, and the champion's test.
  Verdict judge();

 private:
  [[nodiscard]] bool stops_after(int count) const;
  double contest(double validation);
  std::vector<Outcome> play(Controllers& controllers, std::vector<Trial> const& trials);
  [[nodiscard]] float const* body(int genome) const;
  [[nodiscard]] std::vector<Trial> validation() const;
  void add_training(std::vector<Trial>& trials) const;
  [[nodiscard]] std::vector<double> fitness_of(Outcome const* training) const;
  [[nodiscard]] std::vector<int> tallied_steps(Outcome const* training) const;

  Setup const& setup_;
  Config const& config_;
  Dealer const& dealer_;
  std::uint64_t seed_;
  std::string prefix_;
  std::unique_ptr<Population> population_;
  std::vector<float> bodies_;  // Of the generation that is being played.
  io::Table history_;  // As it is saved, so that an extension goes on as a straight run would.
  std::optional<io::Table> judged_;
  RunTime time_;
};

}  // namespace yoke::evolve
