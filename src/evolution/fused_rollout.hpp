#pragma once

#include "engines/batched/engine.hpp"
#include "yoke/core/kokkos.hpp"
#include "yoke/neural/shape.hpp"

// Plays whole episodes of a creature in one kernel: terrain, physics, sensors, network and reward.
namespace yoke::evolution {

// A Trial, as the kernel reads it.
struct FusedTrial {
  static constexpr int unwanted = -1;

  RandomId id;
  int genome;
  int sums_row, terms_row;
  float terrain;
  int steps;
};

// The part of an Outcome whose size is fixed.
struct FusedOutcome {
  double reward;
  std::uint64_t fingerprint;
  int steps;
  physics::Ending ending;
  int end_condition;
};

struct ObservationSums {
  double plain, squares;
};

// How episodes lie on the machine. A pack is a GPU's warp, or a core's vector register.
struct Packing {
  int teams;  // Each has a multiprocessor, and an equal share of the packs.
  int packs;
  int lanes;  // Those in use in each pack.
  int slots;  // Those in use in all, which may leave out the last few.
};

// A launch takes up where the last one stopped, so all of its state is in device memory.
struct FusedRollout {
  template <class Record>
  using Table = engines::batched::Table<Record>;

  // Adds the controller's tables to those of the engine.
  FusedRollout(engines::batched::Blueprint const& blueprint, neural::Shape const& controller,
               model::Randomization const& ranges);

  // Returns the memory that one lane needs, and that of a pack.
  [[nodiscard]] double lane_bytes() const;
  [[nodiscard]] double pack_bytes() const;

  // Spreads the trials over all multiprocessors. Of the lanes, only the first `slots` play.
  [[nodiscard]] Packing packing_for(int trial_count, int slots) const;

  engines::batched::Engine engine;
  engines::batched::Footprint footprint;
  neural::Shape shape;
  model::Randomization randomization;
  engines::batched::Table<float, true>
      units;  // They follow the observation, as a network's features.
  Table<float> cells, terms, actions, delayed_actions;
  Table<ObservationSums> running_sums;

  float const* genomes = nullptr;  // (genome, stride)
  int stride = 0;
  float const* mean_and_scale = nullptr;  // (2, observation)
  model::Span<FusedTrial const> trials;
  FusedOutcome* outcomes = nullptr;  // (trial)
  double* sums = nullptr;            // (row, 2 * observation)
  double* reward_terms = nullptr;    // (row, term)

  Packing packing = {};
  char* memory = nullptr;   // (pack, pack_bytes())
  int* counters = nullptr;  // Trials that were drawn after the first ones, and trials that ended.
};

// Queues up to `steps` steps of every lane. A lane whose episode ends takes the next trial. The
// first launch for a list of trials needs counters of 0.
void play_fused(Exec const& exec, FusedRollout const& rollout, bool is_first, int steps);

}  // namespace yoke::evolution
