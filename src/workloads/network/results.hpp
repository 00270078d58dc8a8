#pragma once

#include "float_check.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::network {

enum HistoryColumn { step_column = 0, magnitude_column = 2, saturated_column = 5 };

// A finished run.
struct Outcome {
  neural::SparseFacts facts;
  std::vector<float> state;    // (neuron, member)
  std::vector<float> outputs;  // (step, output, member)
  std::optional<FloatCheck> check;
  double building_seconds = 0;
  double stepping_seconds = 0;
};

// The findings refer to the first two arguments.
run::Findings write_results(Config const& config, Outcome const& outcome, io::Table const& history,
                            io::Hdf5Writer& arrays);

}  // namespace yoke::network
