#pragma once

#include <array>
#include <memory>
#include <vector>

#include "yoke/neural/link.hpp"
#include "yoke/run/workload.hpp"

// A world of colliding discs, in which creatures with brains of their own eat, breed and die.
namespace yoke::life {

// Positions, radii and momenta are whole numbers. A world unit is this many.
constexpr int unit = 1 << 14;

// The deck's keys explain the fields. Lengths are in world units, and times in steps.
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
  int pool = 0;     // 0: three for each creature.
  double size = 0;  // 0: by `density`.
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
  int regrow = 0;  // 0: so as to feed the creatures.
  double sight = 12;
  double speed = 0.4;
  int food_energy = 10'000;
  int birth_energy = 120'000;
  int body_cost = 200;
  int motion_cost = 60;
  int brain_cost = 40;
  int lifespan = 3000;

  int neurons = 32;
  int most_neurons = 0;  // 0: a quarter more.
  int fan_in = 8;
  double first_weights = 0.04;
  double mutation = 0.02;
  double mutation_size = 0.7;
  double rewiring = 0.4;

  bool trial = false;  // All creatures are of one size, and none is born or dies.

  [[nodiscard]] int food() const;
  [[nodiscard]] double covered_area() const;  // Expected, with a full pool.
  [[nodiscard]] double least_size() const;

  // With a value in place of every 0 that stands for a choice.
  [[nodiscard]] Model resolved() const;
};

// Sums over the run so far, and then over the present. Energy is in the model's whole units.
enum class Count {
  contacts,
  meals,
  contested,  // Meals that a rival touched too.
  regrown,
  births,
  delayed,  // Steps that parents waited for a slot.
  deaths,
  spent,
  buried,  // The energy of those who died of age.
  lived,   // Steps, of all creatures.
  population,
  ripe,
  held,  // The energy of the living.
  neurons,
  links,
  generations,
  momentum_x,
  momentum_y,
};

struct Census {
  static constexpr int first_of_present = static_cast<int>(Count::population);
  static constexpr int kinds = static_cast<int>(Count::momentum_y) + 1;

  std::array<std::int64_t, kinds> counts = {};

  [[nodiscard]] std::int64_t operator[](Count count) const {
    return counts[static_cast<int>(count)];
  }
};

// Food comes first, then obstacles, then the pool's slots. An empty slot has a radius of 0.
struct Body {
  int x, y, radius;
  int ripe;
  int momentum_x, momentum_y;  // Times the mass, which is (8 radius)^2 in world units.
};

// A slot's present or last occupant.
struct Creature {
  int neurons;  // 0: it never had one.
  int links;
  int radius;
  int heading;  // A full turn is 2^32.
  int energy;
  int meals;
  int generation;
  int born;  // Steps.
  int bred;
  int died;  // 0: it lives.

  [[nodiscard]] bool alive() const { return neurons > 0 && died == 0; }
};

struct Birth {
  int step, slot, parent_slot, neurons;
};

// A body in a frame, in 65,536ths of the frame's side.
struct Sprite {
  enum Kind : std::uint8_t { seed, food, obstacle, creature };

  std::uint16_t x, y, radius;
  Kind kind;
  std::uint8_t heading;
};

struct Frame {
  int step;
  std::vector<Sprite> sprites;
};

struct Trace {
  std::vector<Birth> births;  // In order.
  std::vector<Frame> frames;
};

using Genome = std::vector<neural::Link>;  // (neuron, link)

// A snapshot's arrays of ints: Body, Creature, and each slot's links and values.
enum class Part { bodies, creatures, links, values };

struct Seconds {
  double collisions = 0;  // With moving, and the grid.
  double senses = 0;
  double networks = 0;
  double lives = 0;
};

// In bytes, since the world was made.
struct Traffic {
  double to_host = 0;
  double to_device = 0;
};

// Its state stays on the device, and is the same on every backend.
class World {
 public:
  virtual ~World() = default;

  // Returns when the steps are done, or the last creature has died. A frame is taken after each of
  // `frames` steps, which rise from 0.
  virtual Trace advance(int steps, std::vector<int> const& frames = {}) = 0;

  [[nodiscard]] virtual int step() const = 0;
  [[nodiscard]] virtual bool extinct() const = 0;
  virtual Census census() = 0;
  virtual std::int64_t overlaps() = 0;

  virtual Genome genome(int slot) = 0;
  virtual void set_genome(int slot, Genome const& genome) = 0;  // Of a living creature.

  // Copies the state, on the device. Another thread may read that copy while the world advances.
  // The sink gets whole records, in order.
  using Sink = std::function<void(int const* values, std::size_t count)>;
  virtual void take_snapshot() = 0;
  virtual void read_snapshot(Part part, Sink const& sink) = 0;
  [[nodiscard]] virtual std::size_t size_of(Part part) const = 0;

  // `read` gives the ints of each part of a snapshot.
  using Source = std::function<void(Part part, int* values, std::size_t count)>;
  virtual void restore(int step, Census const& census, Source const& read) = 0;

  [[nodiscard]] virtual Seconds seconds() const = 0;
  [[nodiscard]] virtual Traffic traffic() const = 0;  // Snapshots aside.
  [[nodiscard]] virtual double particle_bytes() const = 0;
  [[nodiscard]] virtual double creature_bytes() const = 0;
};

// Makes a world at step 0. Kokkos must be running. Throws SettingError for a bad model.
std::unique_ptr<World> make_world(Model const& model);

// The side of the square at the origin that frames show, in world units.
double frame_side(Model const& model);

run::Plan plan(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::life
