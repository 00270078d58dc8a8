#pragma once

#include <string>
#include <vector>

#include "yoke/io/deck.hpp"

namespace yoke::engines {

// `yoke init evolve --set task.kind=recorded` explains the fields.
struct RecordingSettings {
  io::Path file;
  std::vector<std::string> inputs, targets;
  std::vector<std::string> time;  // The clock's columns, or none, or "auto".
  bool find_missing = false;      // Whether to detect codes other than those in `missing`.
  std::vector<float> missing;
  double validation = 0.15, held_out = 0.2;
  int window = 100, warm_up = 20;
};

RecordingSettings read_recording_settings(io::Deck& deck);

}  // namespace yoke::engines
