#include "contacts.hpp"
#include "yoke/collision/detail/overlaps.hpp"

namespace yoke::life {

void collide(Exec const& exec, State const& state) {
  collision::for_each_overlap(
      exec, state.cells, KOKKOS_LAMBDA(int place, int other_place, Offset offset) {
        if (!state.extinct()) meet(state, place, other_place, offset);
      });
}

void move(Exec const& exec, State const& state) {
  Kokkos::parallel_for(
      "yoke::life::move", by_argument(Range(exec, 0, state.capacity())),
      KOKKOS_LAMBDA(Index place) {
        if (place == 0) state.start(colliding)();
        if (place >= state.step_counts(0).bodies) return;
        Moved const body = moved(state, place);
        if (body.is_gone) {
          state.ranks(place) = -1;
        } else {
          state.stage(place, body.disc, body.momentum);
        }
      });
}

void scatter_into_cells(Exec const& exec, State const& state, bool ends_step) {
  state.cells.close(exec);
  Kokkos::parallel_for(
      "yoke::life::scatter_into_cells", by_argument(Range(exec, 0, state.capacity())),
      KOKKOS_LAMBDA(Index entry) {
        if (entry == 0) close_step(state, ends_step);
        if (entry >= state.step_counts(0).entries) return;
        Disc const disc = state.staged(entry);
        Momentum const momentum = state.kicks(entry);
        int const rank = state.ranks(entry);
        if (rank >= 0) {
          int const place = state.cells.place(disc.x, disc.y, rank);
          state.cells[place] = disc;
          state.momenta(place) = momentum;
          if (disc.index >= state.rules.particles)
            state.acts(disc.index - state.rules.particles).place = place;
        }
        // This comes last: on a GPU, a store stalls while a load from its address is in flight.
        state.kicks(entry) = {};
      });
}

}  // namespace yoke::life
