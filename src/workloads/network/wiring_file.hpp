#pragma once

#include <cmath>
#include <map>
#include <optional>

#include "names.hpp"
#include "yoke/io/matrix.hpp"

// Readers of wiring files. Row i of the matrix holds the inputs of neuron i. They throw an
// InputError that names the origin and the line.
namespace yoke::network {

enum class Format { automatic, matrix_market, edges, lists };

constexpr int longest_delay = 100'000;  // Steps.

// Returns the delay in whole steps, or nothing if it is under one or over the longest.
inline std::optional<int> delay_in_steps(double milliseconds, double step) {
  double const steps = milliseconds / step;
  if (steps < 1 - 1e-6 || steps > longest_delay) return std::nullopt;
  return static_cast<int>(std::lround(steps));
}

struct WiringFile {
  io::SparseMatrix matrix;
  Names names;
  std::vector<std::string> warnings = {};
  bool counts_synapses = false;  // By the heading of its weights.

  // Where a column of delays is used, these take the matrix's place, and repeats stay apart.
  std::vector<io::MatrixEntry> delayed = {};
  std::vector<int> delays = {};  // In steps.
};

// `yoke init network` explains the fields.
struct WiringOptions {
  Format format = Format::automatic;
  int neurons = 0;                                  // 0 takes the count from the file.
  std::map<std::string, std::string> columns = {};  // Heading or number, by edge_roles entry.
  std::map<std::string, double> signs = {};         // By transmitter, in lower case.
  bool undirected = false;
  double weight_factor = 1;
  double synapse_factor = 1;  // Multiplies weights that count synapses.
  double step = 0;            // ms. Unless it is 0, a column of delays is used.
};

WiringFile read_wiring(std::string text, std::string const& origin, WiringOptions const& options,
                       io::MatrixLimits const& limits);

WiringFile read_edge_list(std::string text, std::string const& origin, WiringOptions const& options,
                          io::MatrixLimits const& limits);

// Appends the reverse of each candidate to `into`, unless `listed` already has it: some files list
// both directions, and some only one.
void add_reverses(std::vector<io::MatrixEntry> const& candidates,
                  std::vector<io::MatrixEntry> const& listed, std::vector<io::MatrixEntry>& into);

}  // namespace yoke::network
