#pragma once

#include <string>
#include <vector>

#include "recording_settings.hpp"

namespace yoke::engines {

struct Columns {
  [[nodiscard]] int count() const { return static_cast<int>(names.size()); }
  [[nodiscard]] int rows() const { return static_cast<int>(values.size() / names.size()); }
  [[nodiscard]] float const* row(std::size_t index) const { return &values[index * names.size()]; }

  std::vector<std::string> names;
  std::vector<float> values;  // (row, column)
};

// The file's complete rows, in time order.
struct Readings {
  Columns inputs, targets;
  std::vector<int> numbers;  // Each row's position among all the file's, in time order and from 1.
  std::vector<int> starts;   // The first row of each segment, which is a run of rows without a gap.
  std::vector<std::string> notes, warnings;  // Messages on what was chosen and what was left out.
};

// Reads the log. The inputs are the deck's, or else `earlier_inputs`, or else chosen from the data.
Readings read_readings(RecordingSettings const& settings,
                       std::vector<std::string> const& earlier_inputs);

}  // namespace yoke::engines
