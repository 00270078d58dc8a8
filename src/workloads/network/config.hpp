#pragma once

#include <memory>

#include "names.hpp"
#include "yoke/io/deck.hpp"
#include "yoke/neural/sparse.hpp"

namespace yoke::network {

// A deck with its files read. `yoke init network` explains the fields.
struct Config {
  std::uint64_t seed = 0;
  std::optional<neural::Wiring> wiring;  // From a file; otherwise `generated` holds.
  neural::RandomWiring generated;
  Names names{0, 0};
  neural::SparseSettings settings;

  std::int64_t steps = 0;
  std::vector<float> start;               // None: random. One for all, or (neuron, member).
  std::vector<float> feed;                // Rows, each as SparseNetwork::advance() takes a step's.
  std::vector<std::int64_t> feed_starts;  // As in Feed. With those, the last row holds for ever.
  std::int64_t check_steps = 0;           // Over which integers are compared with floats.
  std::int64_t history_every = 0;
  bool write_state = true;
  bool write_wiring = false;

  double reading_seconds = 0;
  std::vector<std::string> warnings;

  // The inputs of `count` steps, as SparseNetwork::advance() takes them.
  [[nodiscard]] std::vector<float> feed_from(std::int64_t step, int count) const;

  // How many of the feed's rows the first `count` steps have used.
  [[nodiscard]] std::size_t feed_rows_by(std::int64_t count) const;

  [[nodiscard]] double connections() const;  // Of a generated wiring, the expected number.

  // The values in a step's inputs, and in its outputs.
  [[nodiscard]] std::size_t feed_width() const {
    return settings.inputs.size() * (settings.shared_feed ? 1 : settings.batch);
  }
  [[nodiscard]] std::size_t output_width() const {
    return settings.outputs.size() * settings.batch;
  }
};

std::shared_ptr<Config const> read_config(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::network
