#include "slots.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

#include "yoke/core/math.hpp"
#include "yoke/neural/policy.hpp"

namespace yoke::neural {
namespace {

// Pads a row to whole cache lines of both the GPU and the host, so that no two slots share a line.
int padded(int words) { return round_up(std::max(words, 1), 32); }

int checked(int count) {
  if (count > Slots::max_count) throw std::length_error("use at most Slots::max_count slots");
  return count;
}

}  // namespace

Slots::Slots(Exec const& exec, Shape const& shape, int count)
    : outputs(shape.outputs),
      requests("yoke::neural::requests", checked(count), padded(header_words + shape.inputs)),
      answers("yoke::neural::answers", count, padded(shape.outputs)),
      state(labelled(exec, "yoke::neural::state"), count, padded(shape.states())) {}

void Slots::post(int slot, Request const& request) const {
  requests(slot, 0) = math::bit_cast<float>(request.genome);
  requests(slot, 1) = math::bit_cast<float>(request.stats_row);
  requests(slot, 2) = math::bit_cast<float>(request.step);
  std::fill_n(&answers(slot, 0), outputs, std::numeric_limits<float>::quiet_NaN());
}

float const* Slots::answer(int slot) const {
  float const volatile* const action = &answers(slot, 0);
  for (int i = 0; i < outputs; ++i) {
    if (std::isnan(action[i])) return nullptr;
  }
  std::atomic_thread_fence(std::memory_order_acquire);
  return &answers(slot, 0);
}

void forward_on_host(Networks const& networks, Slots const& slots, int slot) {
  if (!inference_on_host) throw std::logic_error("the weights are on a GPU: call forward()");
  Shape const& shape = networks.shape;
  auto const word = [&](int i) { return math::bit_cast<int>(slots.requests(slot, i)); };
  Request const request{word(0), word(1), word(2)};
  float const* const observation = slots.observation(slot);
  float* const state = &slots.state(slot, 0);

  if (request.step == 0) std::fill_n(state, shape.states(), 0.0F);
  if (request.stats_row != neural::no_stats) {
    double* const sums = &networks.observation_stats(request.stats_row, 0);
    if (request.step == 0) std::fill_n(sums, 2 * shape.inputs, 0.0);
    add_to_sums(observation, shape.inputs, sums);
  }

  thread_local std::vector<float> action;
  action.resize(shape.outputs);
  forward(
      {shape, &networks.genomes(request.genome, 0), networks.mean.data(), networks.scale.data()},
      observation, state, action.data());
  std::atomic_thread_fence(std::memory_order_release);
  float volatile* const answer = &slots.answers(slot, 0);
  for (int i = 0; i < shape.outputs; ++i) answer[i] = action[i];
}

}  // namespace yoke::neural
