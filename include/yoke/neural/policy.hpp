#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"
#include "yoke/neural/shape.hpp"

// Networks on a host thread, with the bits of the device's. None of this needs Kokkos.
namespace yoke::neural {

// A network that someone else owns. It sees (observation - mean) * scale.
struct NetworkView {
  Shape shape;
  float const* genome;
  float const* mean;
  float const* scale;
};

// One step: updates shape.states() values of `state`, and writes actions in [-1, 1].
void forward(NetworkView const& network, float const* observation, float* state, float* action);

// Adds each of the observation's values to `sums`, and then each one's square.
inline void add_to_sums(float const* observation, int inputs, double* sums) {
  for (int i = 0; i < inputs; ++i) {
    double const value = observation[i];
    sums[i] += value;
    sums[inputs + i] += value * value;
  }
}

// Everything that decides a controller's actions.
struct Policy {
  Shape shape;
  std::vector<float> genome;
  std::vector<float> mean;
  std::vector<float> scale;

  // Each of these may be empty.
  std::vector<std::string> input_names = {}, output_names = {};
  std::vector<float> output_centre = {}, output_range = {};  // For in_own_units().
  std::vector<float> body = {};                              // The genes that shape the creature.
  std::vector<std::string> body_names = {};

  // An action as the user's data have it.
  [[nodiscard]] float in_own_units(int output, float action) const {
    return output_range.empty() ? action
                                : std::fma(output_range[output], action, output_centre[output]);
  }

  // Whether each of a sparse cell's sources is a feature's number, or -1.
  [[nodiscard]] bool has_sound_links() const;
};

// A policy in use, with its state.
class Controller {
 public:
  explicit Controller(Policy policy);

  [[nodiscard]] Shape const& shape() const { return policy_.shape; }

  [[nodiscard]] Policy const& policy() const { return policy_; }

  // Forgets the episode so far.
  void reset();

  // The result lasts until the next call.
  std::vector<float> const& act(std::vector<float> const& observation);

 private:
  Policy policy_;
  std::vector<float> state_;
  std::vector<float> action_;
};

// Returns the text of policy.json, which reads back to the bit.
std::string policy_text(Policy const& policy);

// Throws InputError unless the file is a sound policy in a format that this release reads.
Policy read_policy(io::Path const& path);

// Returns a C header that gives the policy's actions to the bit. Its identifiers start with `name`.
std::string policy_header(Policy const& policy, std::string const& name);

}  // namespace yoke::neural
