#pragma once

#include <array>
#include <vector>

namespace yoke::transfer {

constexpr std::array<char const*, 3> stage_names = {"compute", "copy", "write"};

struct Span {
  double start, seconds;
};

// One slot's way through the stages.
using Passage = std::array<Span, stage_names.size()>;

struct StageTimes {
  static constexpr std::size_t most_passages = 24;

  std::array<double, stage_names.size()> seconds = {};  // That each was busy.
  std::vector<Passage> passages;                        // The first.
};

}  // namespace yoke::transfer
