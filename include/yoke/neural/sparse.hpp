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

// How the connections are stored and walked. It changes no result.
enum class Layout {
  automatic,
  slices,   // 32 neurons of like fan-in side by side. The only one for a batch.
  tiles,    // A team's connections in the order of their sources.
  resident  // A team keeps a small network in scratch memory for many steps.
};
constexpr std::array<char const*, 4> layout_names = {"auto", "slices", "tiles", "resident"};

// For a batch whose other members are in other processes, so that Activity covers them all.
struct Partners {
  int batch = 0;  // Of them all.
  std::function<float(float)> largest;
  std::function<std::vector<std::int64_t>(std::vector<std::int64_t>)> sums;
};

struct SparseSettings {
  static constexpr int automatic = -1;
  static constexpr int max_batch = 1 << 16;

  Values values = Values::float32;
  Activation activation = Activation::tanh;
  int value_bits = automatic;     // See Scales.
  int batch = 1;                  // Members: states that share the wiring.
  std::vector<float> bias = {0};  // One for all, or one for each neuron.
  std::vector<int> inputs = {};   // The neurons that are fed, each once.
  std::vector<int> outputs = {};  // The neurons that are recorded, each once.
  bool shared_feed = true;        // Whether all members get the same inputs.

  Layout layout = Layout::automatic;  // One that cannot hold the network gives way to slices.
  bool gpu_kernels = false;  // Run those on a host too, slowly, so that they can be tested.
  std::shared_ptr<Partners const> partners = {};

  [[nodiscard]] int value_bytes() const;
  [[nodiscard]] int most_value_bits() const;  // With which 1 can still be stored.
};

struct SparseFacts {
  int neurons = 0;
  std::int64_t connections = 0;
  std::map<int, std::int64_t> fan_ins;  // How many neurons have each.
  Scales scales;
  Layout layout = Layout::automatic;
  bool renumbered = false;  // On the device only.
  double bytes = 0;         // On the device.
};

// Over all neurons and members. The means are exact to 2^-23 of `largest`.
struct Activity {
  double mean = 0;
  double mean_magnitude = 0;
  double largest = 0;    // Magnitude.
  double positive = 0;   // Share.
  double saturated = 0;  // Share at either end of the type's range.
};

struct Trace {
  std::vector<float> outputs;      // (step, output, member)
  std::vector<Activity> activity;  // (sample)
};

// Values come and go as real numbers, which hold every stored integer exactly. They start at zero.
class SparseNetwork {
 public:
  virtual ~SparseNetwork() = default;

  [[nodiscard]] virtual SparseFacts const& facts() const = 0;

  // (neuron, member)
  virtual void set_values(std::vector<float> const& values) = 0;
  [[nodiscard]] virtual std::vector<float> values() const = 0;

  // Runs the steps without the host, and returns when they are done. `feed` is (step, input) if
  // shared, and otherwise (step, input, member); where it ends, inputs are zero. The activity is
  // taken after each of `samples` steps, which rise from 0 to `steps` at most.
  virtual Trace advance(int steps, std::vector<float> const& feed = {},
                        std::vector<int> const& samples = {}) = 0;
};

// Where it brings sources nearer to their neurons, this renumbers them, unseen by the caller.
std::unique_ptr<SparseNetwork> make_network(Wiring const& wiring, SparseSettings const& settings);
std::unique_ptr<SparseNetwork> make_network(RandomWiring const& wiring,
                                            SparseSettings const& settings);

// The most device memory that a network takes, apart from a Wiring's copy while it is built.
double network_bytes(double neurons, double connections, SparseSettings const& settings);

// The finest scales that hold the activation's usual range, and the weights.
Scales choose_scales(SparseSettings const& settings, float largest_weight);

}  // namespace yoke::neural
