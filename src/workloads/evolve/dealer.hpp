#pragma once

#include "population.hpp"
#include "yoke/run/ranks.hpp"

namespace yoke::evolve {

// Plays a rollout on all ranks. Nodes get equal parts of it, and a node's ranks draw from theirs as
// they come free. Only outcomes and tallies travel: every rank has all the genomes.
class Dealer {
 public:
  Dealer(Setup const& setup, run::Ranks ranks);

  // Gives every rank all outcomes, and its population all tallies.
  std::vector<Outcome> play(Population& population, Controllers& controllers,
                            std::vector<Trial> const& trials, RolloutTime& time) const;

 private:
  // Those that are not played here have no ending.
  std::vector<Outcome> play_own(Population& population, Controllers& controllers,
                                std::vector<Trial> const& trials, int player,
                                RolloutTime& time) const;
  void trade_tallies(Population& population, std::vector<int> const& rows) const;

  Setup const& setup_;
  run::Ranks ranks_;
  int hand_;  // The slots that every rank has.
};

}  // namespace yoke::evolve
