#pragma once

#include "settings.hpp"

namespace yoke::evolve {

// A deck's task and controller, for a search that is not yoke's. It needs Kokkos's thread.
class Scorer {
 public:
  // Throws InputError for a bad deck, and for a sparse controller, whose wiring is no real vector.
  explicit Scorer(io::Deck deck);

  [[nodiscard]] Setup const& setup() const { return setup_; }

  // Returns the fitness of each row of genes in a generation's training episodes, which all share.
  // If it `learns`, the observations then count in the statistics, as in a run.
  std::vector<double> score(std::vector<float> const& genomes, std::uint32_t generation,
                            bool learns);

  // These two take one genome, and use the statistics so far. Box2D plays a creature's test.
  [[nodiscard]] neural::Policy policy(std::vector<float> const& genome) const;
  [[nodiscard]] std::vector<double> test(std::vector<float> const& genome) const;

 private:
  Setup setup_;
  evolution::ObservationStats stats_;
  std::shared_ptr<evolution::Evaluator> evaluator_;
};

}  // namespace yoke::evolve
