#include "yoke/search/search.hpp"

namespace yoke::search {
namespace {

KOKKOS_INLINE_FUNCTION bool beats(double a, int a_index, double b, int b_index) {
  bool const a_sound = a == a;  // NOLINT(misc-redundant-expression): false for NaN.
  bool const b_sound = b == b;  // NOLINT(misc-redundant-expression)
  if (a_sound != b_sound) return a_sound;
  return a > b || (!(a < b) && a_index < b_index);
}

}  // namespace

// A bitonic sort in one team. Every comparison puts the better element first, so the padding up to
// a power of two, which would rank worst, never moves and need not be stored.
void rank(Exec const& exec, DeviceVector<double const> const& fitness,
          DeviceVector<int> const& order) {
  int const count = fitness.extent_int(0);
  Kokkos::parallel_for(
      "yoke::search::rank",
      Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<1024, 1>>(exec, 1, team_threads(1024)),
      KOKKOS_LAMBDA(Team const& team) {
        for (int i = team.team_rank(); i < count; i += team.team_size()) order(i) = i;
        for (int run = 2; run / 2 < count; run *= 2) {
          for (int gap = run / 2; gap > 0; gap /= 2) {
            team.team_barrier();
            int const flip = gap == run / 2 ? run - 1 : gap;
            for (int pair = team.team_rank();; pair += team.team_size()) {
              int const i = 2 * pair - (pair & (gap - 1));  // Its bit of `gap` is clear.
              int const j = i ^ flip;
              if (i >= count) break;
              if (j >= count) continue;
              int const early = order(i);
              int const late = order(j);
              if (beats(fitness(late), late, fitness(early), early)) {
                order(i) = late;
                order(j) = early;
              }
            }
          }
        }
      });
}

}  // namespace yoke::search
