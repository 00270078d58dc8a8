#pragma once

#include "neural/window.hpp"
#include "readings.hpp"
#include "yoke/core/random.hpp"

namespace yoke::engines {

// The windows of a recording's episodes. None crosses a gap, and the rows just after one only warm
// the controller up.
class Windows {
 public:
  // Throws SettingError unless each stretch has rows to score, and each target varies in training.
  Windows(RecordingSettings const& settings, Readings const& readings);

  [[nodiscard]] int training_rows() const { return training_rows_; }

  // They cover their stretch.
  [[nodiscard]] std::vector<neural::Window> const& judging(Purpose purpose) const {
    return purpose == Purpose::test_episode ? test_ : validation_;
  }

  [[nodiscard]] neural::Window of(RandomId const& id) const;

 private:
  int length_, training_rows_;
  std::vector<neural::Window> training_;  // Whole segments.
  std::vector<int> scored_so_far_;        // Rows, up to the end of each of those.
  std::vector<neural::Window> validation_, test_;
};

}  // namespace yoke::engines
