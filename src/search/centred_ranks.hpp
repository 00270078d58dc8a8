#pragma once

#include "yoke/core/kokkos.hpp"

namespace yoke::search {

// Ranks some individuals among all, with no sort of the whole population.
class CentredRanks {
 public:
  CentredRanks(Exec const& exec, int population, int first, int count);

  // Returns for each of them how many individuals it beats, less how many beat it. So ties share a
  // rank. NaN loses to every number.
  [[nodiscard]] DeviceVector<int const> of(DeviceVector<double const> const& fitness) const;

 private:
  Exec exec_;
  int first_;
  DeviceVector<std::int64_t> sorted_;
  DeviceVector<int> leads_;
};

}  // namespace yoke::search
