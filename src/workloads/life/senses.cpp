#include "eyes.hpp"

namespace yoke::life {

void sense(Exec const& exec, State const& state) {
  constexpr int lanes = schedule::sensing_lanes;
  Kokkos::parallel_for(
      "yoke::life::sense", by_argument(Range(exec, 0, Index{state.rules.pool} * lanes)),
      KOKKOS_LAMBDA(Index task) {
        if (task == 0) state.start(sensing)();
        Rules const& rules = state.rules;
        int const slot = static_cast<int>(task / lanes);
        int const lane = static_cast<int>(task % lanes);
        if (state.brains.sizes(slot) == 0) return;
        Eyes const eyes(state, slot);
        Disc const own = state.cells[state.acts(slot).place];
        auto const look = [&](int, Disc const& disc, Offset offset) {
          if (!is_visible(disc.index, rules)) return;  // Most are not, so this test comes first.
          if (disc.index == own.index || !offset.shorter_than(rules.sight)) return;
          eyes.see(eyes.sight_of(channel_of(disc.index, rules), offset));
        };
        state.cells.near(own.x, own.y, rules.sight, look, {lane, lanes});
        if (lane != lanes - 1) return;
        sense_self(state, slot, eyes);
        if (!rules.periodic) see_walls(rules, own, eyes);
      });
}

}  // namespace yoke::life
