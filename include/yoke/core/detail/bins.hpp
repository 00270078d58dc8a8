#pragma once

#include "yoke/core/kokkos.hpp"

namespace yoke {

// The middle of a counting sort: kernels fill `counts`, and close() says where each bin starts.
class Bins {
 public:
  Bins(Exec const& exec, std::string const& label, int bins);

  // Sets starts(i) to the sum of the counts before i, up to i = bins, and clears the counts. The
  // total must fit an int. It does not wait, and a transfer::Graph may record it.
  void close(Exec const& exec) const;

  // Both may have more entries than there are bins.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION DeviceVector<int> const& counts() const { return counts_; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION DeviceVector<int> const& starts() const { return starts_; }

  [[nodiscard]] double bytes() const { return bytes_of(counts_, starts_, totals_); }

 private:
  DeviceVector<int> counts_;
  DeviceVector<int> starts_;
  DeviceVector<int> totals_;  // Of equal chunks.
};

}  // namespace yoke
