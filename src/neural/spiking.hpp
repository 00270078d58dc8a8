#pragma once

#include <cstdint>
#include <memory>
#include <vector>

// Leaky integrate-and-fire neurons with exponential synapses, in mV and ms:
//   dv/dt = (rest + current - v + g) / membrane_time,   dg/dt = -g / synapse_time.
// A step integrates these exactly, fires if v is over the threshold, and then adds its input to g
// and its kicks to v. A spike resets v, clears g, and freezes both for the refractory steps.
namespace yoke::neural {

struct SpikingNeuron {
  double current = 0;      // mV: the current times the membrane's resistance.
  double kick_chance = 0;  // In each step.
  int refractory = 0;      // Steps, that of the spike included.
};

// Neuron i sends along the connections [starts[i], starts[i + 1]).
struct Axons {
  std::vector<std::int64_t> starts;
  std::vector<int> targets;
  std::vector<double> weights;  // mV
  std::vector<int> delays;      // Steps, from 1: one for all, or one for each.
};

struct SpikingModel {
  // Returns the steps in an epoch. No spike arrives within its own, so neurons go through it alone.
  [[nodiscard]] int epoch_steps() const;

  // Returns how many epochs ahead a spike may arrive.
  [[nodiscard]] int epochs_ahead() const;

  [[nodiscard]] double device_bytes() const;

  // A cell is one trial's neuron: trial * neurons + neuron. There are under 2^31.
  [[nodiscard]] std::int64_t cells() const {
    return trials * static_cast<std::int64_t>(neurons.size());
  }

  std::uint64_t seed = 1;
  double step = 0.1;
  double rest = -52, threshold = -45, reset = -52, start = -52, kick = 68.75;
  double membrane_time = 20, synapse_time = 5;
  int trials = 1;
  std::int64_t max_spikes = 20'000'000;
  std::vector<SpikingNeuron> neurons;
  Axons axons;
};

using Spike = std::int64_t;  // step * cells + cell

struct SpikingState {
  std::vector<double> potentials;  // (cell, v - rest - current | g)
  std::vector<int> waits;          // (cell), the steps for which it is still frozen
};

class SpikingNetwork {
 public:
  static constexpr int most_epochs = 1024;

  virtual ~SpikingNetwork() = default;

  // Runs up to most_epochs, appends their spikes in order, and returns how many it ran. Those are
  // fewer only if the next would take the spikes over max_spikes. The network is then spoilt.
  virtual int advance(int epochs, std::vector<Spike>& spikes) = 0;

  [[nodiscard]] virtual SpikingState state() const = 0;

  // Brings a new network to where another was after so many epochs and these spikes.
  virtual void restore(SpikingState const& state, std::int64_t epochs,
                       std::vector<Spike> const& spikes) = 0;
};

// The model must be sound, and must outlive the network.
std::unique_ptr<SpikingNetwork> make_spiking_network(SpikingModel const& model);

}  // namespace yoke::neural
