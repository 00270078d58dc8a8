#pragma once

#include <omp.h>

#include "neural/brains.hpp"
#include "schedule.hpp"
#include "yoke/collision/cells.hpp"
#include "yoke/collision/response.hpp"
#include "yoke/core/random.hpp"
#include "yoke/workloads/life.hpp"

namespace yoke::life {

// A Disc's index is that of its Body, with the sign bit set for ripe food. A disc's "place" is its
// position in the array sorted by grid cell, and changes at every step.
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

// The minimum number of steps from a creature's birth to its first child, and between children.
constexpr int gestation = 50;
constexpr int most_steps_in_batch = 4 * gestation;

enum Phase { waiting, colliding, sensing, networks_phase, living };

// Counts passed from kernel to kernel. No kernel changes a field that its other threads read.
struct StepCounts {
  int step;
  int bodies;         // Discs in the grid.
  int births;         // Births in this step. Their discs follow the others in `staged`.
  int entries;        // bodies + births: the entries of `staged` in use.
  int logged;         // Births logged in the batch's earlier steps.
  int first_ripened;  // The first of the `ripened` foods that ripen in the next step.
  int ripened;
  PhaseClock clock;
};

// What a creature does in this step.
struct Action {
  int place;  // Its disc's position in `cells`.
  int meals;
  float velocity_x, velocity_y;  // The target velocity.
};

// What the host reads after a batch of steps.
struct Report {
  StepCounts step_counts;
  Index counts[Census::kinds];  // Accumulated since the last report.
};

// The census counters, replicated so that threads seldom contend for one. report() sums the copies.
struct Counters {
  explicit Counters(Exec const& exec)
      : copies(labelled(exec, "yoke::life::counters"), schedule::workers(gpu_copies),
               round_up(Census::kinds, 16)) {}

  // `item` is the index that the thread works on. On a GPU it selects the copy.
  KOKKOS_INLINE_FUNCTION void add([[maybe_unused]] int item, Count count, Index amount) const {
#ifdef __CUDA_ARCH__
    Kokkos::atomic_add(&copies(item & (gpu_copies - 1), static_cast<int>(count)), amount);
#else
    copies(omp_get_thread_num(), static_cast<int>(count)) += amount;
#endif
  }

  static constexpr int gpu_copies = 256;
  DeviceMatrix<Index> copies;  // (copy, count)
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
  DeviceVector<StepCounts> step_counts;  // Has one element.
  Counters counters;

  // Between steps, these hold the whole state of the world.
  collision::Cells<int> cells;
  DeviceVector<Momentum> momenta;  // (place)
  DeviceVector<Creature> creatures;
  neural::Brains brains;
  DeviceVector<Action> acts;

  // Bodies that have moved and await sorting into cells, with their momenta in `kicks`. Earlier in
  // the step, `kicks` accumulates the collision impulses for each place.
  DeviceVector<Disc> staged;
  DeviceVector<Momentum> kicks;
  DeviceVector<int> ranks;  // A staged disc's index within its cell, or -1 if the body is gone.

  Bins queue;                      // Flags each slot that would breed, and then each free one.
  DeviceMatrix<int> matches;       // (birth, 0: the parent's slot or 1: the child's)
  Vector<Birth, PinnedSpace> log;  // The births in this batch of steps.

  // Stages a disc for scatter_into_cells(). With `enters`, it also counts the disc into its cell.
  template <bool enters = true>
  KOKKOS_INLINE_FUNCTION void stage(int entry, Disc const& disc, Momentum momentum) const {
    staged(entry) = disc;
    kicks(entry) = momentum;
    ranks(entry) = enters ? cells.enter(disc.x, disc.y) : 0;
  }
};

// The phases of a step, in order. None of them fences.
void collide(Exec const& exec, State const& state);
void sense(Exec const& exec, State const& state);
void live(Exec const& exec, State const& state);
void breed(Exec const& exec, State const& state);
void move(Exec const& exec, State const& state);
void scatter_into_cells(Exec const& exec, State const& state, bool ends_step);

// Creates the initial creatures, and writes the initial state of their bodies and the particles'.
void init_population(Exec const& exec, State const& state, DeviceVector<Body> const& bodies);

// The rest inspect or restore the world between steps. Only count_overlaps() fences.

// Draws the discs within `side` of the origin as sprites, in any order. Element 0 holds their count
// as an int, and those that do not fit are left out.
void draw(Exec const& exec, State const& state, int side, DeviceVector<Sprite> const& sprites);

// Adds the counts that describe the current step (Count::population onwards) to the counters.
void count_current(Exec const& exec, State const& state);

// Starts the phase clock for a batch of steps.
void begin_batch(Exec const& exec, State const& state);

// Ends a batch: copies the counts to `pinned`, and resets the counters and the birth log.
void report(Exec const& exec, State const& state, Report* pinned);

Index count_overlaps(Exec const& exec, State const& state);

void export_bodies(Exec const& exec, State const& state, DeviceVector<Body> const& bodies);

// Replaces the bodies and the step. The state must already hold the matching creatures.
void import_bodies(Exec const& exec, State const& state, DeviceVector<Body> const& bodies,
                   int step);

}  // namespace yoke::life
