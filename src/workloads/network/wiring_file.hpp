#pragma once

#include "names.hpp"
#include "yoke/io/matrix.hpp"

// The files that wire a network. Row i of the matrix holds the inputs of neuron i. Every complaint
// is an InputError that names the origin and the line.
namespace yoke::network {

enum class Format { automatic, matrix_market, edges, lists };

struct WiringFile {
  io::SparseMatrix matrix;
  Names names;
  std::vector<std::string> warnings = {};
};

// `neurons` is their count, or 0 to let the file say.
WiringFile read_wiring(std::string text, std::string const& origin, Format format, int neurons,
                       io::MatrixLimits const& limits);

WiringFile read_edge_list(std::string text, std::string const& origin, int neurons,
                          io::MatrixLimits const& limits);

}  // namespace yoke::network
