#pragma once

#include <array>
#include <vector>

namespace yoke::transfer {

constexpr std::array<char const*, 3> stage_names = {"compute", "copy", "write"};

struct Span {
  double start, seconds;
};

// When one slot was in each stage, in seconds since the pipeline was made.
using Passage = std::array<Span, stage_names.size()>;

struct StageTimes {
  static constexpr std::size_t most_passages = 24;

  std::array<double, stage_names.size()> seconds = {};  // The total busy time of each stage.
  std::vector<Passage> passages;                        // Only the first most_passages slots.
};

}  // namespace yoke::transfer
