#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "yoke/io/deck.hpp"

namespace yoke::engines {

// `yoke init evolve --set task.kind=recorded` explains the fields.
struct RecordingSettings {
  io::Path file;
  std::vector<std::string> inputs, targets;
  std::vector<std::string> time;  // The clock's columns: none, or "auto".
  bool find_missing = false;      // Whether to look for codes beyond these.
  std::vector<float> missing;
  double validation = 0.15, held_out = 0.2;
  int window = 100, warm_up = 20;

  // The first rows of the stretches after the training one.
  [[nodiscard]] int validation_start(int rows) const {
    return static_cast<int>(std::lround(rows * (1 - validation - held_out)));
  }
  [[nodiscard]] int held_out_start(int rows) const {
    return static_cast<int>(std::lround(rows * (1 - held_out)));
  }
};

RecordingSettings read_recording_settings(io::Deck& deck);

}  // namespace yoke::engines
