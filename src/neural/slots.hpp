#pragma once

#include "yoke/core/kokkos.hpp"
#include "yoke/neural/shape.hpp"

// Many networks on the device, answering observations that the host posts.
namespace yoke::neural {

// Whether host threads run the networks themselves, in place of launching teams.
constexpr bool inference_on_host = device_is_host;

struct Networks {
  Shape shape;
  DeviceMatrix<float const> genomes;       // (network, gene); rows may be longer than a genome.
  DeviceVector<float const> mean;          // (input)
  DeviceVector<float const> scale;         // (input)
  DeviceMatrix<double> observation_stats;  // (episode, 2 * input), as absorb() reads them.
};

struct Request {
  static constexpr int no_stats = -1;

  int genome = 0;
  int stats_row = no_stats;  // The row to which the observation is added.
  int step = 0;              // At step 0, state and tally start from zero.
};

// A slot serves one episode at a time. Its state stays on the device, and its request and answer
// lie in host memory that kernels reach directly. An answer announces itself, so the host waits
// for a slot and not for a stream.
class Slots {
 public:
  static constexpr int max_count = 1 << 16;
  static constexpr int header_words = 4;  // A Request and a bell; the observation follows.

  Slots(Exec const& exec, Shape const& shape, int count);

  [[nodiscard]] float* observation(int slot) const { return &requests(slot, header_words); }

  // Withdraws the last answer. The slot must not be waiting for one.
  void post(int slot, Request const& request) const;

  // The actions, or null while they are not all there.
  [[nodiscard]] float const* answer(int slot) const;

  int outputs;
  Matrix<float, PinnedSpace> requests;  // (slot, word)
  Matrix<float, PinnedSpace> answers;   // (slot, output)
  DeviceMatrix<float> state;            // (slot, value)
};

// Queues a team for each of `count` posted slots, and returns at once. A slot may move to another
// stream as soon as its answer is there. A `team_size` of 0 suits the device.
void forward(Exec const& exec, Networks const& networks, Slots const& slots, int const* chosen,
             int count, int team_size = 0);

// Answers a posted slot on the calling thread, which may be any. It needs inference_on_host.
void forward_on_host(Networks const& networks, Slots const& slots, int slot);

}  // namespace yoke::neural
