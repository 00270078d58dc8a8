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
  std::vector<float> values;  // Row after row.
};

// The file's complete rows, in time order.
struct Readings {
  Columns inputs, targets;
  std::vector<int> numbers;  // Of each row among all the file's, in time order and from 1.
  std::vector<int> starts;   // Of the segments: runs of rows with no gap between them.
  std::vector<std::string> notes, warnings;  // On what was chosen, and on what was left out.
};

// Unless the deck names the inputs, they are those of `earlier_inputs`, or else chosen.
Readings read_readings(RecordingSettings const& settings,
                       std::vector<std::string> const& earlier_inputs);

}  // namespace yoke::engines
