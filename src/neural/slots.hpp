#pragma once

#include "yoke/core/kokkos.hpp"
#include "yoke/neural/shape.hpp"

// Many networks on the device, answering observations that the host posts.
namespace yoke::neural {

// Whether host threads run the networks themselves, instead of launching kernels.
constexpr bool inference_on_host = device_is_host;

struct Networks {
  Shape shape;
  DeviceMatrix<float const> genomes;       // (network, gene); rows may be longer than a genome.
  DeviceVector<float const> mean;          // (input)
  DeviceVector<float const> scale;         // (input)
  DeviceMatrix<double> observation_stats;  // (episode, 2 * input), as add_to_sums() lays them out.
};

struct Request {
  int genome = 0;
  int stats_row = no_stats;  // The row of observation_stats to which the observation is added.
  int step = 0;              // At step 0, the recurrent state and that row are reset to zero.
};

// A slot serves one episode at a time. Its state stays on the device, and its request and answer
// are in mapped host memory. An answer is complete once it holds no NaN, so the host polls a slot
// instead of waiting for a stream.
class Slots {
 public:
  static constexpr int max_count = 1 << 16;
  static constexpr int header_words = 4;  // A Request and a doorbell precede the observation.

  Slots(Exec const& exec, Shape const& shape, int count);

  [[nodiscard]] float* observation(int slot) const { return &requests(slot, header_words); }

  // Writes the request and clears the previous answer. The slot must have no request pending.
  void post(int slot, Request const& request) const;

  // Returns the actions, or null until all of them have arrived.
  [[nodiscard]] float const* answer(int slot) const;

  int outputs;
  Matrix<float, PinnedSpace> requests;  // (slot, word)
  Matrix<float, PinnedSpace> answers;   // (slot, output)
  DeviceMatrix<float> state;            // (slot, value)
};

// Launches a team for each of `count` posted slots, without waiting. A slot may move to another
// stream as soon as its answer arrives. A `team_size` of 0 chooses one for the device.
void forward(Exec const& exec, Networks const& networks, Slots const& slots, int const* chosen,
             int count, int team_size = 0);

// Answers a posted slot on the calling thread, which may be any. It needs inference_on_host.
void forward_on_host(Networks const& networks, Slots const& slots, int slot);

}  // namespace yoke::neural
