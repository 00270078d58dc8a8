#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"
#include "yoke/neural/shape.hpp"

// Inference on a host thread, bit-identical to the device's. None of this needs Kokkos.
namespace yoke::neural {

// A non-owning view of a network. Its inputs are (observation - mean) * scale.
struct NetworkView {
  Shape shape;
  float const* genome;
  float const* mean;
  float const* scale;
};

// Reads shape.inputs observations, updates shape.states() values of `state`, and writes
// shape.outputs actions in [-1, 1]. It does not check the sizes.
void forward(NetworkView const& network, float const* observation, float* state, float* action);

// Adds the observation to sums[0, inputs), and its squares to sums[inputs, 2 * inputs).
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

  // Converts an action from [-1, 1] to the user's units. Without output_range it is unchanged.
  [[nodiscard]] float in_own_units(int output, float action) const {
    return output_range.empty() ? action
                                : std::fma(output_range[output], action, output_centre[output]);
  }

  // Whether each source of a sparse cell is a feature's index or -1. It needs shape.genes() genes.
  [[nodiscard]] bool has_sound_links() const;
};

// A policy together with its recurrent state, which starts at zero.
class Controller {
 public:
  // Throws std::invalid_argument unless the policy's sizes match its shape and its links are valid.
  explicit Controller(Policy policy);

  [[nodiscard]] Shape const& shape() const { return policy_.shape; }

  [[nodiscard]] Policy const& policy() const { return policy_; }

  // Clears the recurrent state, for a new episode.
  void reset();

  // Runs one step and returns actions in [-1, 1], which are valid until the next call. Throws
  // std::invalid_argument unless there are shape().inputs observations.
  std::vector<float> const& act(std::vector<float> const& observation);

 private:
  Policy policy_;
  std::vector<float> state_;
  std::vector<float> action_;
};

// Returns the text of policy.json, from which read_policy() recovers the same bits.
std::string policy_text(Policy const& policy);

// Reads a policy.json. Throws InputError if it is invalid, or its format is too new.
Policy read_policy(io::Path const& path);

// Returns a C header that computes bit-identical actions. Its identifiers start with `name`. Throws
// InputError unless that is a letter followed by up to 39 letters, digits or underscores.
std::string policy_header(Policy const& policy, std::string const& name);

}  // namespace yoke::neural
