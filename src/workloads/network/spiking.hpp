#pragma once

#include "names.hpp"
#include "neural/spiking.hpp"
#include "yoke/run/workload.hpp"

// The network workload with network.model = "lif".
namespace yoke::network {

struct SpikingConfig {
  neural::SpikingModel model;
  Names names{0, 0};
  std::int64_t steps = 10'000;
  std::int64_t history_every = 0;
  double reading_seconds = 0;
  std::vector<std::string> notes, warnings;
};

std::shared_ptr<SpikingConfig const> read_spiking_config(io::Deck& deck, std::uint64_t seed);

// The spikes are in order, and all lie within the first `steps`.
run::Findings write_spikes(std::shared_ptr<SpikingConfig const> const& config,
                           std::vector<neural::Spike> const& spikes, std::int64_t steps,
                           io::Hdf5Writer& arrays);

run::Plan plan_spiking(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::network
