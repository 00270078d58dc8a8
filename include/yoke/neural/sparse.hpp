#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "yoke/neural/detail/arithmetic.hpp"
#include "yoke/neural/wiring.hpp"

// Sparse recurrent networks on the device. A step gives every neuron
// activation(bias + input + the weighted sum of the previous values).
namespace yoke::neural {

enum class Values { int16, int8, float32 };
constexpr std::array<char const*, 3> values_names = {"int16", "int8", "float"};

// How the connections are stored and traversed. It changes no result.
enum class Layout {
  automatic,
  slices,    // 32 neurons of similar fan-in lie side by side. Only this layout runs a batch.
  tiles,     // Each team's connections are sorted by source.
  resident,  // A team keeps a small network in scratch memory for many steps.
  bins  // Values are first copied to their connections, so that both passes stream. For integers.
};
constexpr std::array<char const*, 5> layout_names = {"auto", "slices", "tiles", "resident", "bins"};

// Reductions over the processes that share a batch, so that Activity covers all of its members.
struct Partners {
  int batch = 0;  // The number of members in all processes together.
  std::function<float(float)> largest;
  std::function<std::vector<std::int64_t>(std::vector<std::int64_t>)> sums;
};

struct SparseSettings {
  static constexpr int automatic = -1;
  static constexpr int max_batch = 1 << 16;

  Values values = Values::float32;
  Activation activation = Activation::tanh;
  int value_bits = automatic;     // A value's fractional bits; see Scales.
  int batch = 1;                  // The number of states (members) that share the wiring.
  std::vector<float> bias = {0};  // One for all, or one for each neuron.
  std::vector<int> inputs = {};   // The neurons that get external input, each listed once.
  std::vector<int> outputs = {};  // The neurons that are recorded, each listed once.
  bool shared_feed = true;        // Whether all members get the same inputs.

  Layout layout = Layout::automatic;  // One that cannot hold the network falls back to slices.
  bool gpu_kernels = false;           // Runs the GPU's kernels on a host too, slowly, for testing.
  std::shared_ptr<Partners const> partners = {};

  // The size of a stored value, and the most fractional bits with which it can still hold 1.
  [[nodiscard]] int value_bytes() const;
  [[nodiscard]] int most_value_bits() const;
};

struct SparseFacts {
  int neurons = 0;
  std::int64_t connections = 0;
  std::map<int, std::int64_t> fan_ins;  // The number of neurons that have each fan-in.
  Scales scales;
  Layout layout = Layout::automatic;
  bool renumbered = false;  // Whether the device numbers the neurons differently.
  double bytes = 0;         // The device memory in use.
};

// Statistics of the values of all neurons and members. The means are exact to 2^-23 of `largest`.
struct Activity {
  double mean = 0;
  double mean_magnitude = 0;
  double largest = 0;    // The largest magnitude.
  double positive = 0;   // The fraction of values above zero.
  double saturated = 0;  // The fraction at either end of the type's range.
};

struct Trace {
  std::vector<float> outputs;      // (step, output, member)
  std::vector<Activity> activity;  // (sample)
};

// Values are passed in and out as floats, which hold every stored integer exactly. They start at 0.
class SparseNetwork {
 public:
  virtual ~SparseNetwork() = default;

  // Returns the network's size and the scales and layout that were chosen for it.
  [[nodiscard]] virtual SparseFacts const& facts() const = 0;

  // These write and read all values, as (neuron, member). A wrong size is std::invalid_argument.
  virtual void set_values(std::vector<float> const& values) = 0;
  [[nodiscard]] virtual std::vector<float> values() const = 0;

  // Runs the steps on the device and waits for them. `feed` is (step, input) if shared, and
  // otherwise (step, input, member); past its end, inputs are zero. Activity is sampled after each
  // step count in `samples`. Throws std::invalid_argument unless those rise within [0, steps].
  virtual Trace advance(int steps, std::vector<float> const& feed = {},
                        std::vector<int> const& samples = {}) = 0;
};

// Builds a network on the device. A Wiring may be renumbered internally for locality, which the
// caller does not see. Throws std::invalid_argument or SettingError if an argument is invalid.
std::unique_ptr<SparseNetwork> make_network(Wiring const& wiring, SparseSettings const& settings);
std::unique_ptr<SparseNetwork> make_network(RandomWiring const& wiring,
                                            SparseSettings const& settings);

// Returns a bound on a network's device memory, without the Wiring's copy during construction.
double network_bytes(double neurons, double connections, SparseSettings const& settings);

// Returns the finest fixed-point scales that hold the activation's usual range and the weights.
Scales choose_scales(SparseSettings const& settings, float largest_weight);

}  // namespace yoke::neural
