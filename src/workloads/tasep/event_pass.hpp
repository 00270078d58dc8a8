#pragma once

#include "books.hpp"
#include "event_tiles.hpp"

namespace yoke::tasep {

// The device state of the event-driven method. `crossed` holds every site's latest arrival.
struct EventState : Books {
  Layout probed;  // That of the first lattice.
  std::uint64_t seed = 0;
  bool ring = false;
  double attachment = 0, detachment = 0;

  DeviceVector<EventLattice> lattices = {};
  DeviceVector<float> paces = {};
  DeviceVector<std::uint8_t> occupied = {};  // (slot)
  DeviceVector<Index> counts = {};           // (slot): the number of the next particle to cross.

  // (slot), with Langmuir kinetics, at each cell's first bond: when its clock rings next, and how
  // often it has. At other bonds the time is infinite.
  DeviceVector<double> rings_at = {};
  DeviceVector<Index> rings = {};

  // (half of a tile): the last pass in which its tiles need to run. The last entry is their
  // maximum.
  DeviceVector<Index> needed_until = {};
};

struct EventPass {
  DeviceVector<EventTile const> tiles;
  int widest;
  int ready;  // About how many events of a tile are ready at a time.
  Index number;
  int steps;  // The most that a tile may take.
};

// The most bonds in a tile that fit a team's scratch memory.
constexpr int most_event_bonds = 768;

// Allocates the clocks of Langmuir kinetics, and draws when each rings first.
void start_clocks(Exec const& exec, EventState& state, DeviceVector<EventTile const> const& tiles);

// Lets each tile take the events that it can, up to the end time.
void take_events(Exec const& exec, EventState const& state, EventPass const& pass);

// Records all remaining moments, once no event is left before the end time.
void close_books(Exec const& exec, EventState const& state,
                 DeviceVector<EventTile const> const& tiles);

// Returns the number of moments whose counts at the ends, and gains, are complete.
int moments_passed(Exec const& exec, EventState const& state);

}  // namespace yoke::tasep
