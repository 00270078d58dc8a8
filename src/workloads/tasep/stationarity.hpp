#pragma once

#include <string>
#include <vector>

#include "record.hpp"
#include "statistics.hpp"

namespace yoke::tasep {

// A queue may grow in one part of a lattice as fast as another part drains, so the start is looked
// for in each part too.
constexpr int lattice_parts = 4;

// Correlation statistics of one point's replicas, for the whole lattice and for each part.
struct StationarityStats {
  explicit StationarityStats(Timeline const& timeline)
      : whole(timeline), parts(lattice_parts, Correlation(timeline)) {}

  Correlation whole;
  std::vector<Correlation> parts;
};

struct StationarityTest {
  Stationarity stationarity;
  double widening = 1;  // The factor by which the point's errors must grow.
};

// Tests whether the point's means and errors are those of the stationary state. Theory is used only
// if the lattices began from `model.start`.
StationarityTest test_stationarity(Model const& model, Record const& record, int index,
                                   Point const& point, StationarityStats stats, bool start_known);

// Returns one warning with advice, or none if every point is stationary. `among` says which of
// several models this is.
std::vector<std::string> stationarity_warnings(Model const& model, Measurement const& measured,
                                               std::string const& among = {});

}  // namespace yoke::tasep
