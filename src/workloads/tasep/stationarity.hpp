#pragma once

#include <string>
#include <vector>

#include "correlation.hpp"
#include "record.hpp"

namespace yoke::tasep {

// A queue may grow in one part of a lattice as fast as another part drains, so the start is looked
// for in each part too.
constexpr int lattice_parts = 4;

// What a point's replicas show of their own stationarity.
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

// Whether the point's means and errors are those of the stationary state. Theory has a say only if
// the lattices began from `model.start`.
StationarityTest judge(Model const& model, Record const& record, int index, Point const& point,
                       StationarityStats const& evidence, bool start_known);

// None if every point is stationary.
std::vector<std::string> stationarity_warnings(Model const& model, Measurement const& measured);

}  // namespace yoke::tasep
