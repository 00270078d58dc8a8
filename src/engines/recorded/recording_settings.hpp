#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "yoke/io/deck.hpp"

namespace yoke::engines {

// `yoke init evolve --set task.kind=recorded` explains the fields.
struct RecordingSettings {
  static constexpr int automatic = -1;

  // Returns how many of the first rows serve for training.
  [[nodiscard]] int training_rows(int rows) const {
    return static_cast<int>(std::lround(rows * (1 - validation - held_out)));
  }

  io::Path file;
  std::vector<std::string> inputs, targets;
  std::vector<std::string> time;  // The clock's columns, or none, or "auto".
  bool find_missing = false;      // Whether to detect codes other than those in `missing`.
  std::vector<float> missing;
  double validation = 0.15, held_out = 0.2;
  int window = automatic, warm_up = automatic;
  bool starts_from_baseline = true;
};

RecordingSettings read_recording_settings(io::Deck& deck);

}  // namespace yoke::engines
