#pragma once

#include <array>
#include <memory>
#include <vector>

#include "yoke/neural/link.hpp"
#include "yoke/run/workload.hpp"

// A world of colliding discs, in which creatures with brains of their own eat, breed and die.
namespace yoke::life {

// Positions, radii and momenta are fixed-point integers, with this many to a world unit.
constexpr int unit = 1 << 14;

// `yoke init life` describes each field. Lengths are in world units, and times in steps.
struct Model {
  static constexpr int max_particles = 400'000'000;
  static constexpr int max_pool = 20'000'000;
  static constexpr int max_size = 65'000;
  static constexpr int least_neurons = 16;
  static constexpr int max_neurons = 4096;
  static constexpr int max_steps = 2'000'000'000;
  static constexpr double max_cover = 0.5;

  std::uint64_t seed = 1;
  int particles = 20'000;
  int creatures = 200;
  int pool = 0;     // Creature slots. 0 means three for each initial creature.
  double size = 0;  // The world's side. 0 derives it from `density`.
  double density = 0.1;
  bool periodic = true;

  double obstacles = 0.01;
  double food_radius = 0.6;
  double obstacle_radius = 2.5;
  double creature_radius = 2;
  double drift = 0.03;
  double drag = 0.0625;
  double restitution = 1;

  double ripe = 0.45;
  int regrow = 0;  // 0 picks the period at which the food sustains `creatures`.
  double sight = 12;
  double speed = 0.4;
  int food_energy = 10'000;
  int birth_energy = 120'000;
  int body_cost = 200;
  int motion_cost = 60;
  int brain_cost = 40;
  int lifespan = 3000;

  int neurons = 32;
  int most_neurons = 0;  // 0 means a quarter more than `neurons`.
  int fan_in = 8;
  double first_weights = 0.04;
  double mutation = 0.02;
  double mutation_size = 0.7;
  double rewiring = 0.4;

  bool trial = false;  // All creatures are of one size, and none is born or dies.

  // The number of food particles, the area that all discs are expected to cover when the pool is
  // full, and the smallest side that a world with these discs may have.
  [[nodiscard]] int food() const;
  [[nodiscard]] double covered_area() const;
  [[nodiscard]] double least_size() const;

  // Returns a copy in which each automatic (0) field holds its derived value. It checks nothing.
  [[nodiscard]] Model resolved() const;
};

// Counts before `population` accumulate over the run, and the rest describe the current step.
// Energy is in the model's integer units.
enum class Count {
  contacts,
  meals,
  contested,  // Meals that another creature touched too.
  regrown,
  births,
  delayed,  // Steps that parents waited for a slot.
  deaths,
  spent,
  buried,  // The energy lost with creatures that died of age.
  lived,   // Steps lived, summed over all creatures.
  population,
  ripe,
  held,  // The energy of the living.
  neurons,
  links,
  generations,
  momentum_x,
  momentum_y,
};

// Holds a value for each Count, and is indexed by it.
struct Census {
  static constexpr int first_of_present = static_cast<int>(Count::population);
  static constexpr int kinds = static_cast<int>(Count::momentum_y) + 1;

  std::array<std::int64_t, kinds> counts = {};

  [[nodiscard]] std::int64_t operator[](Count count) const {
    return counts[static_cast<int>(count)];
  }
};

// A disc in fixed point. Bodies are ordered as food, obstacles, and then the creature pool's slots.
// An empty slot has a radius of 0.
struct Body {
  int x, y, radius;
  int ripe;
  int momentum_x, momentum_y;  // Velocity times mass, where mass = (8 * radius in world units)^2.
};

// The current or most recent occupant of a pool slot. It is alive() from birth until death.
struct Creature {
  int neurons;  // 0 if the slot has never been occupied.
  int links;
  int radius;
  int heading;  // A full turn is 2^32.
  int energy;
  int meals;
  int generation;
  int born;  // The step of its birth.
  int bred;  // The step of its last child, or else of its own birth.
  int died;  // The step of its death, or 0 while it lives.

  [[nodiscard]] bool alive() const { return neurons > 0 && died == 0; }
};

struct Birth {
  int step, slot, parent_slot, neurons;
};

// A body as drawn in a frame. Lengths are in 1/65,536 of the frame's side.
struct Sprite {
  enum Kind : std::uint8_t { seed, food, obstacle, creature };

  std::uint16_t x, y, radius;
  Kind kind;
  std::uint8_t heading;  // A full turn is 256.
};

struct Frame {
  int step;
  std::vector<Sprite> sprites;
};

struct Trace {
  std::vector<Birth> births;  // In the order in which they happened.
  std::vector<Frame> frames;
};

using Genome = std::vector<neural::Link>;  // (neuron, link)

// A snapshot's int arrays: Body records, Creature records, and each slot's links and neuron values.
enum class Part { bodies, creatures, links, values };

struct Seconds {
  double collisions = 0;  // Includes moving the discs and rebuilding the grid.
  double senses = 0;
  double networks = 0;
  double lives = 0;
};

// Bytes copied between host and device since the world was made.
struct Traffic {
  double to_host = 0;
  double to_device = 0;
};

// A running simulation. Its state stays on the device, and is bit-identical on every backend.
class World {
 public:
  virtual ~World() = default;

  // Runs `steps` steps, or until the last creature dies, and waits for them. `frames` lists, in
  // ascending order, the step offsets at which to capture a frame; 0 is before the first step.
  virtual Trace advance(int steps, std::vector<int> const& frames = {}) = 0;

  // The steps completed, whether all creatures have died, the counts, and the number of overlapping
  // pairs of discs. The last two run kernels and wait for them.
  [[nodiscard]] virtual int step() const = 0;
  [[nodiscard]] virtual bool extinct() const = 0;
  virtual Census census() = 0;
  virtual std::int64_t overlaps() = 0;

  // Read or replace a brain. `slot` must be in the pool (std::out_of_range). set_genome() throws
  // std::invalid_argument unless the creature lives, the genome's size is within the model's
  // limits, and each source is an input or one of the genome's neurons.
  virtual Genome genome(int slot) = 0;
  virtual void set_genome(int slot, Genome const& genome) = 0;

  // take_snapshot() copies the state within the device. read_snapshot() passes the sink one part of
  // that copy, size_of(part) ints in all, as whole records in order. Another thread may call it
  // while the world advances.
  using Sink = std::function<void(int const* values, std::size_t count)>;
  virtual void take_snapshot() = 0;
  virtual void read_snapshot(Part part, Sink const& sink) = 0;
  [[nodiscard]] virtual std::size_t size_of(Part part) const = 0;

  // Replaces the state with a snapshot of the same model. `read` must fill in each part's ints.
  using Source = std::function<void(Part part, int* values, std::size_t count)>;
  virtual void restore(int step, Census const& census, Source const& read) = 0;

  // Time by phase, traffic other than snapshots, and the memory for each particle and pool slot.
  [[nodiscard]] virtual Seconds seconds() const = 0;
  [[nodiscard]] virtual Traffic traffic() const = 0;
  [[nodiscard]] virtual double particle_bytes() const = 0;
  [[nodiscard]] virtual double creature_bytes() const = 0;
};

// Makes a world at step 0. Kokkos must be running. Throws SettingError for a bad model.
std::unique_ptr<World> make_world(Model const& model);

// Returns the side, in world units, of the square at the origin that frames show.
double frame_side(Model const& model);

// Reads the deck's `life` keys and plans the run. Throws InputError for a bad or unknown key.
run::Plan plan(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::life
