#pragma once

#include "yoke/workloads/hough.hpp"

namespace yoke::hough {

// An edge that lies between two angles leaves a row of peaks. Of lines that are sorted by votes,
// this keeps those that have at least half of their pixels to themselves: up to
// settings.max_lines of them. `edges` is the map that voted, on the host.
std::vector<Line> distinct_lines(std::vector<Line> const& lines, LineSettings const& settings,
                                 std::uint8_t const* edges, int width, int height);

}  // namespace yoke::hough
