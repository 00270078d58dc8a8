#pragma once

#include <memory>

#include "names.hpp"
#include "yoke/io/deck.hpp"
#include "yoke/neural/sparse.hpp"
#include "yoke/run/ranks.hpp"

namespace yoke::network {

// The deck's settings and the contents of its files. `yoke init network` describes the fields.
struct Config {
  std::uint64_t seed = 0;
  std::optional<neural::Wiring> wiring;  // Read from a file. If empty, `generated` applies.
  neural::RandomWiring generated;
  Names names{0, 0};
  neural::SparseSettings settings;

  std::int64_t steps = 0;
  std::vector<float> start;               // Empty for random, one value, or (neuron, member).
  std::vector<float> feed;                // (row, input), with a member axis last unless shared.
  std::vector<std::int64_t> feed_starts;  // See Feed::starts. If given, the last row never ends.
  std::int64_t check_steps = -1;          // Steps to compare with floats; -1 until resolved.
  std::int64_t history_every = 0;
  bool write_state = true;
  bool write_wiring = false;

  double reading_seconds = 0;
  std::vector<std::string> warnings;

  // Returns the inputs of `count` steps for these batch members, as SparseNetwork::advance() needs.
  [[nodiscard]] std::vector<float> feed_from(std::int64_t step, int count,
                                             run::Share members) const;

  // How many of the feed's rows the first `count` steps have used.
  [[nodiscard]] std::size_t feed_rows_by(std::int64_t count) const;

  [[nodiscard]] double connections() const;  // For a generated wiring, the expected number.

  // The number of values in one step's inputs, and in one step's outputs.
  [[nodiscard]] std::size_t feed_width() const {
    return settings.inputs.size() * (settings.shared_feed ? 1 : settings.batch);
  }
  [[nodiscard]] std::size_t output_width() const {
    return settings.outputs.size() * settings.batch;
  }
};

std::shared_ptr<Config const> read_config(io::Deck& deck, std::uint64_t seed);

// Builds the network and sets the initial values of `members`, whose count must be settings.batch.
std::unique_ptr<neural::SparseNetwork> start_network(Config const& config,
                                                     neural::SparseSettings const& settings,
                                                     run::Share members);

}  // namespace yoke::network
