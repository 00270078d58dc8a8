#pragma once

#include "yoke/core/portable.hpp"
#include "yoke/workloads/hough_kernels.hpp"

namespace yoke::hough {

YOKE_INLINE int x_of(std::uint32_t point) { return static_cast<int>(point & 0xffffU); }
YOKE_INLINE int y_of(std::uint32_t point) { return static_cast<int>(point >> 16U); }

// The edge pixels of a band of rows in row-major order, each packed as y << 16 | x.
struct Points {
  Points(Exec const& exec, Index most_points, int most_rows);

  // Lists the band's edge pixels asynchronously; the count stays on the device. They must all fit.
  void gather(Exec const& exec, Pixels const& edges, int first_row, int rows);

  [[nodiscard]] YOKE_INLINE int count() const { return row_starts(band_rows); }

  DeviceVector<std::uint32_t> packed;
  DeviceVector<int> row_starts;  // Offsets into `packed`: one for each row, and then the end.
  DeviceVector<Index> total;     // Edge pixels in all bands since the last that began at row 0.
  int band_first = 0;
  int band_rows = 0;
};

Index count_edges(Exec const& exec, Pixels const& edges);

}  // namespace yoke::hough
