#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "yoke/io/deck.hpp"

namespace yoke::evolve {

// `yoke init evolve --set task.kind=recorded` explains the fields.
struct RecordingSettings {
  io::Path file;
  std::vector<std::string> inputs, targets;
  double validation = 0, held_out = 0;
  int window = 0, warm_up = 0;

  // The first rows of the stretches after the training one.
  [[nodiscard]] int validation_start(int rows) const {
    return static_cast<int>(std::lround(rows * (1 - validation - held_out)));
  }
  [[nodiscard]] int held_out_start(int rows) const {
    return static_cast<int>(std::lround(rows * (1 - held_out)));
  }
};

RecordingSettings read_recording_settings(io::Deck& deck);

struct Columns {
  [[nodiscard]] int count() const { return static_cast<int>(names.size()); }
  [[nodiscard]] int rows() const { return static_cast<int>(values.size() / names.size()); }
  [[nodiscard]] float const* row(std::size_t index) const { return &values[index * names.size()]; }

  std::vector<std::string> names;
  std::vector<float> values;  // Row after row.
};

struct Readings {
  Columns inputs, targets;
};

// Throws InputError unless each stretch has enough rows, and each target varies in training.
Readings read_readings(io::Deck const& deck, RecordingSettings const& settings);

}  // namespace yoke::evolve
