#pragma once

#include "yoke/core/kokkos.hpp"

namespace yoke {

// The prefix sum of a counting sort: kernels fill `counts`, and close() finds each bin's start.
class Bins {
 public:
  Bins(Exec const& exec, std::string const& label, int bins);

  // Sets starts(i) to the sum of the counts before i, up to i = bins, and clears the counts. The
  // total must fit an int. It is asynchronous, and a transfer::Graph may record it.
  void close(Exec const& exec) const;

  // Both may have more entries than there are bins.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION DeviceVector<int> const& counts() const { return counts_; }
  [[nodiscard]] KOKKOS_INLINE_FUNCTION DeviceVector<int> const& starts() const { return starts_; }

  [[nodiscard]] double bytes() const { return bytes_of(counts_, starts_, totals_); }

 private:
  DeviceVector<int> counts_;
  DeviceVector<int> starts_;
  DeviceVector<int> totals_;  // The sum of each equal chunk of `counts_`.
};

}  // namespace yoke
