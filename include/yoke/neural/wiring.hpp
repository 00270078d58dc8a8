#pragma once

#include <cstdint>
#include <vector>

#include "yoke/core/random.hpp"

// The connectivity of a sparse network.
namespace yoke::neural {

constexpr int max_neurons = 1'000'000'000;
constexpr std::int64_t max_connections = 20'000'000'000;

// Compressed sparse rows (CSR): neuron i has the inputs [starts[i], starts[i + 1]), in any order.
struct Wiring {
  std::vector<std::int64_t> starts = {0};
  std::vector<int> sources;
  std::vector<float> weights;

  [[nodiscard]] int neurons() const { return static_cast<int>(starts.size() - 1); }
};

struct Connection {
  int source;
  float weight;
};

// A wiring that is generated on demand. Inputs are drawn independently, so two may share a source.
struct RandomWiring {
  std::uint64_t seed = 1;
  int neurons = 100'000;  // In each network.
  int networks = 1;       // They are not connected, and are numbered one after another.
  int least_inputs = 10;
  int most_inputs = 10;
  int reach = 0;      // The greatest distance to a source on a ring; 0 means no limit.
  float gain = 1.5F;  // Weights are uniform, with a variance of gain^2 over the mean fan-in.

  // These give the bound on a weight's magnitude, a neuron's number of inputs, and one of those
  // inputs. They need a valid wiring, and give the same results on the host and the device.
  [[nodiscard]] YOKE_INLINE float largest_weight() const {
    return most_inputs == 0 ? 0
                            : gain * sqrtf(6.0F / static_cast<float>(least_inputs + most_inputs));
  }

  [[nodiscard]] YOKE_INLINE int fan_in(int neuron) const {
    if (least_inputs == most_inputs) return least_inputs;
    RandomSequence random({seed, Purpose::fan_in, 0, static_cast<std::uint32_t>(neuron)});
    return least_inputs + static_cast<int>(random.below(most_inputs - least_inputs + 1));
  }

  [[nodiscard]] YOKE_INLINE Connection connection(int neuron, int input) const {
    RandomSequence random({seed, Purpose::connection, static_cast<std::uint32_t>(input),
                           static_cast<std::uint32_t>(neuron)});
    float const weight = largest_weight() * random.uniform(-1, 1);
    int const first = neuron - neuron % neurons;
    bool const near = reach > 0 && 2 * reach < neurons;
    std::uint32_t place = random.below(near ? 2 * reach + 1 : neurons);
    if (near) place = (place + neuron - first + neurons - reach) % neurons;
    return {first + static_cast<int>(place), weight};
  }
};

// These throw std::invalid_argument if the wiring is invalid, saying what it needs.
void require_valid(Wiring const& wiring);
void require_valid(RandomWiring const& wiring);

// Generates every connection and returns them as CSR. It throws as require_valid() does.
Wiring written_out(RandomWiring const& random);

}  // namespace yoke::neural
