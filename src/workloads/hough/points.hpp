#pragma once

#include "yoke/core/portable.hpp"
#include "yoke/workloads/hough_kernels.hpp"

namespace yoke::hough {

YOKE_INLINE int x_of(std::uint32_t point) { return static_cast<int>(point & 0xffffU); }
YOKE_INLINE int y_of(std::uint32_t point) { return static_cast<int>(point >> 16U); }

// The edge pixels of a band of rows, in reading order.
struct Points {
  Points(Exec const& exec, Index most_points, int most_rows);

  // The host does not wait, and does not learn how many there are. They must fit.
  void gather(Exec const& exec, Pixels const& edges, int first_row, int rows);

  [[nodiscard]] YOKE_INLINE int count() const { return row_starts(band_rows); }

  DeviceVector<std::uint32_t> packed;
  DeviceVector<int> row_starts;  // One more than the band has rows.
  DeviceVector<Index> total;     // Of all bands since one that started at row 0.
  int band_first = 0;
  int band_rows = 0;
};

Index count_edges(Exec const& exec, Pixels const& edges);

}  // namespace yoke::hough
