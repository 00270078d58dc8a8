#pragma once

#include "state.hpp"

// Looks at a world between steps, and puts one back. Only count_overlaps() waits.
namespace yoke::life {

// In place of the first sprite, an int counts the others. Their order is any, and those past the
// end are left out.
void draw(Exec const& exec, State const& state, int side, DeviceVector<Sprite> const& sprites);

// Adds the present to the tally.
void count_present(Exec const& exec, State const& state);

// Starts the clock.
void begin_batch(Exec const& exec, State const& state);

// Ends a batch, and starts the tally and the log anew.
void report(Exec const& exec, State const& state, Report* pinned);

Index count_overlaps(Exec const& exec, State const& state);

void export_bodies(Exec const& exec, State const& state, DeviceVector<Body> const& bodies);

// Replaces the bodies, to go with the creatures that the state has.
void import_bodies(Exec const& exec, State const& state, DeviceVector<Body> const& bodies,
                   int step);

}  // namespace yoke::life
