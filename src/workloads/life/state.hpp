#pragma once

#include "counters.hpp"
#include "neural/brains.hpp"
#include "yoke/collision/cells.hpp"
#include "yoke/collision/response.hpp"
#include "yoke/core/random.hpp"

namespace yoke::life {

// Its index is that of its Body, with the sign bit set if it is ripe food.
using Disc = collision::Disc<int>;
using Offset = collision::Offset<int>;
constexpr int ripe_bit = std::numeric_limits<int>::min();

KOKKOS_INLINE_FUNCTION int body_of(Disc const& disc) { return disc.index & ~ripe_bit; }
KOKKOS_INLINE_FUNCTION bool is_ripe(Disc const& disc) { return disc.index < 0; }

KOKKOS_INLINE_FUNCTION float mass_of(int radius) {
  float const eighths = static_cast<float>(radius) * (8.0F / unit);
  return eighths * eighths;
}

struct alignas(8) Momentum {
  int x, y;
};

// The model as kernels need it, with lengths in fixed point.
struct Rules {
  explicit Rules(Model const& model);

  [[nodiscard]] KOKKOS_INLINE_FUNCTION RandomId random(Purpose purpose, int step, int item) const {
    return {seed, purpose, static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(item)};
  }

  std::uint64_t seed;
  int food, particles, founders, pool;
  int size;
  bool periodic, trial;
  int food_radius, obstacle_radius, creature_radius, sight;
  float drift, drag, speed;
  collision::Material material;
  float ripe;
  int regrow, lifespan;
  int food_energy, birth_energy, body_cost, motion_cost, brain_cost;
  int neurons, most_neurons, fan_in;
  float first_weights, mutation, mutation_size, rewiring;
};

// A creature breeds at most once in so many steps, and not before that age.
constexpr int gestation = 50;
constexpr int most_steps_in_batch = 4 * gestation;

enum Phase { waiting, colliding, sensing, networks_phase, living };

// What kernels tell the next ones. No kernel changes a field that its other threads read.
struct StepCounts {
  int step;
  int bodies;         // In the cells.
  int births;         // In this step. Their discs follow the others' in `loose`.
  int entries;        // The two together.
  int logged;         // Births of the batch's earlier steps.
  int first_ripened;  // The food whose season it is.
  int ripened;
  PhaseClock clock;
};

// What a creature does in this step.
struct Action {
  int place;  // In the cells.
  int meals;
  float velocity_x, velocity_y;  // That it strives for.
};

// What the host reads after a batch of steps.
struct Report {
  StepCounts step_counts;
  Index counts[Census::kinds];  // Since the last report.
};

struct State {
  State(Exec const& exec, Model const& model);

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool extinct() const {
    return rules.founders > 0 && step_counts(0).bodies == rules.particles;
  }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION PhaseStart start(Phase phase) const {
    return {&step_counts.data()->clock, phase};
  }
  [[nodiscard]] int capacity() const { return rules.particles + rules.pool; }

  Rules rules;
  DeviceVector<StepCounts> step_counts;  // One.
  Counters counters;

  // Between steps, the world is these.
  collision::Cells<int> cells;
  DeviceVector<Momentum> momenta;  // (place)
  DeviceVector<Creature> creatures;
  neural::Brains brains;
  DeviceVector<Action> acts;

  // Bodies that have moved and are not yet sorted. Until then `kicks` gathers each place's
  // impulses.
  DeviceVector<Disc> loose;
  DeviceVector<Momentum> kicks;
  DeviceVector<int> ranks;  // In the cell; -1: the body is gone.

  Bins queue;                      // Whether each slot would breed, and then whether it is free.
  DeviceMatrix<int> matches;       // (birth, the parent's slot or the child's)
  Vector<Birth, PinnedSpace> log;  // Of this batch.

  template <bool enters = true>
  KOKKOS_INLINE_FUNCTION void let_loose(int entry, Disc const& disc, Momentum momentum) const {
    loose(entry) = disc;
    kicks(entry) = momentum;
    ranks(entry) = enters ? cells.enter(disc.x, disc.y) : 0;
  }
};

// A step, in this order. None waits.
void collide(Exec const& exec, State const& state);
void sense(Exec const& exec, State const& state);
void live(Exec const& exec, State const& state);
void breed(Exec const& exec, State const& state);
void move(Exec const& exec, State const& state);
void scatter_into_cells(Exec const& exec, State const& state, bool ends_step);

// Fills the pool with founders, and gives every Body its start.
void found(Exec const& exec, State const& state, DeviceVector<Body> const& bodies);

}  // namespace yoke::life
