#pragma once

#include "slots.hpp"
#include "window.hpp"

// Runs networks over a recorded time series, with no transfer to the host between rows.
namespace yoke::neural {

struct Series {
  DeviceVector<float const> inputs;   // (row, input)
  DeviceVector<float const> targets;  // (row, output)
  DeviceVector<float const> weights;  // (output)
};

struct Reading {
  int genome;
  int stats_row;  // As in a Request.
  Window window;
};

// Writes each reading's squared_error(), summed over its scored rows, to `errors`. On a GPU, as
// many readings run concurrently as there are slots.
void read_series(Exec const& exec, Networks const& networks, Slots const& slots,
                 Series const& series, DeviceVector<Reading const> const& readings,
                 int longest_window, DeviceVector<double> const& errors);

}  // namespace yoke::neural
