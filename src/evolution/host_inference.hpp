#pragma once

#include <algorithm>

#include "matching.hpp"
#include "rollout.hpp"

namespace yoke::evolution {

// Runs each policy on the thread that submits its request, and so needs no device. Observations
// and actions are rearranged, and not the weights, so that sums keep their order and their bits.
class HostInference final : public Inference {
 public:
  HostInference(std::vector<neural::Policy> const& policies, Matching const& matching, int slots,
                std::size_t trials)
      : policies_(policies), matching_(matching), sums_(2 * trials * shape_.inputs) {
    std::vector<float> const inputs(shape_.inputs);
    std::vector<float> const outputs(shape_.outputs);
    slots_.assign(slots, {inputs, inputs, std::vector<float>(shape_.states()), outputs, outputs});
  }

  [[nodiscard]] float* observation(int slot) override { return slots_[slot].observation.data(); }
  [[nodiscard]] float const* actions(int slot) override { return slots_[slot].action.data(); }
  [[nodiscard]] std::vector<double> observation_sums() const override { return sums_; }

  void submit(Request const* requests, int count, int /*live*/) override {
    for (Request const* request = requests; request != requests + count; ++request) {
      auto& [observation, inputs, state, outputs, action] = slots_[request->slot];
      if (request->step == 0) std::fill(state.begin(), state.end(), 0.0F);
      if (request->stats_row != neural::no_stats) {
        neural::add_to_sums(observation.data(), shape_.inputs,
                            &sums_[2 * inputs.size() * request->stats_row]);
      }
      for (std::size_t i = 0; i < inputs.size(); ++i) inputs[matching_.inputs[i]] = observation[i];
      neural::Policy const& policy = policies_[request->genome];
      neural::forward({shape_, policy.genome.data(), policy.mean.data(), policy.scale.data()},
                      inputs.data(), state.data(), outputs.data());
      for (std::size_t i = 0; i < outputs.size(); ++i) action[i] = outputs[matching_.outputs[i]];
    }
  }

 private:
  struct Slot {
    std::vector<float> observation, inputs, state, outputs, action;
  };

  std::vector<neural::Policy> const& policies_;
  neural::Shape shape_ = policies_[0].shape;
  Matching const& matching_;
  std::vector<double> sums_;
  std::vector<Slot> slots_;
};

}  // namespace yoke::evolution
