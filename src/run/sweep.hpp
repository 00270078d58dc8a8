#pragma once

#include "grid.hpp"
#include "yoke/run/driver.hpp"

namespace yoke::run {

// Runs the deck at each point of the grid, each on one rank and in a folder of its own, and goes on
// from what those hold unless it is to replace that. Throws InputError before the first run if any
// point's deck is bad, Interrupted as execute() does, and another error at the end if points
// failed.
void sweep(io::Deck const& deck, Grid const& grid, WorkloadTypes const& types,
           io::Path const& folder, Existing existing, Allocation const& allocation,
           Monitor const& monitor);

struct PointState {
  enum class Status { unfinished, done, failed };

  Status status = Status::unfinished;
  std::string error = {};
};

// The texts of a sweep's own files.
struct SweepResults {
  SweepResults(Grid const& grid, io::Path const& folder, std::vector<PointState> const& states,
               bool is_live);

  std::string headline, table, page;
};

}  // namespace yoke::run
