#pragma once

#include <algorithm>
#include <cmath>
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

// Of a column's first rows.
struct Spread {
  Spread(Columns const& columns, int column, int rows)
      : least(columns.row(0)[column]), most(least) {
    for (int row = 0; row < rows; ++row) {
      double const value = columns.row(row)[column];
      mean += value;
      least = std::min(least, value);
      most = std::max(most, value);
    }
    mean /= rows;
    for (int row = 0; row < rows; ++row) {
      double const away = columns.row(row)[column] - mean;
      variance += away * away / rows;
    }
  }

  // Returns what an input is divided by.
  [[nodiscard]] float deviation() const {
    return most > least ? static_cast<float>(std::sqrt(variance)) : 1;
  }

  double least, most;
  double mean = 0, variance = 0;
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
