#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "yoke/collision/cells.hpp"
#include "yoke/collision/detail/for_each_if.hpp"

// Visits all overlaps among sorted discs, with one kernel for CPUs and one for GPUs.
namespace yoke::collision {

// Only host builds have the CPU kernels.
constexpr bool has_core_kernels = device_is_host;
// The GPU sort pre-sorts into bands from this many discs on. On the host it is low, for tests.
constexpr int least_banded = device_is_host ? 1000 : 2'000'000;

// Does what owned_overlaps() does for a range of places, in the same order. A CPU would mispredict
// the loops over each disc's rows and neighbours, so this first lists candidates without branches.
template <class Real, class Visit>
class Sweep {
 public:
  Sweep(Cells<Real> const& cells, Visit const& visit) : cells_(cells), visit_(visit) {}

  void over(int first, int end) {
    int size = 0;
    for (; first < end; first += block) size = add_block(size, first, std::min(block, end - first));
    test(size);
  }

 private:
  static constexpr int block = 128;
  static constexpr int room = 1024;
  static constexpr int stride = 8;
  static constexpr int lags = 4;

  // Most discs of a thin crowd own no overlap. That shows in vector lanes if a disc's window is one
  // row that holds only the next few discs. Returns how many others it has listed.
  int list_suspects(int first, int count, int const* first_cells, int const* widths,
                    int const* heights, int const* first_places, int* suspects) const {
    Disc<Real> const* const discs = cells_.data() + first;
    Real xs[block + lags + 1];
    Real ys[block + lags + 1];
    Real radii[block + lags + 1];
    int cells[block + lags + 1];
    for (int i = 0; i < count + lags + 1; ++i) {
      xs[i] = discs[i].x;
      ys[i] = discs[i].y;
      radii[i] = discs[i].radius;
      cells[i] = cells_.cell(discs[i].x, discs[i].y);
    }
    int flags[block];
    for (int i = 0; i < count; ++i) {
      int flag = int{heights[i] != 1} | int{first_places[i] == 0} |
                 int{cells[i + lags + 1] < first_cells[i] + widths[i]};
      for (int lag = 1; lag <= lags; ++lag) {
        Real const reach = radii[i] + radii[i + lag];
        flag |= int{std::abs(xs[i + lag] - xs[i]) <= reach} &
                int{std::abs(ys[i + lag] - ys[i]) <= reach};
      }
      flags[i] = flag;
    }
    int listed = 0;
    for_each_if(
        count, [&](int i) { return flags[i]; }, [&](int i) { suspects[listed++] = i; });
    return listed;
  }

  // add_block(), add_run() and test() take and return the number of buffered candidates.
  int add_block(int size, int first, int count) {
    int first_cells[block];
    int widths[block];
    int heights[block];  // 0 marks a window that wraps.
    int first_places[block];
    for (int i = 0; i < count; ++i) {
      Window<Real> const window = cells_.window_of(first + i);
      first_places[i] = window.first_place;
      first_cells[i] = window.up.first * cells_.columns() + window.across.first;
      widths[i] = window.across.size();
      heights[i] = window.up.size() * int{!window.wraps};
    }
    int const* const starts = cells_.bins().starts().data();
    Index const columns = cells_.columns();
    int suspects[block];
    if (--crowded_blocks_ < 0 && first + count + lags < cells_.size()) {
      count = list_suspects(first, count, first_cells, widths, heights, first_places, suspects);
      crowded_blocks_ = count > block / 2 ? 15 : 0;
    } else {
      std::iota(suspects, suspects + count, 0);
    }
    for (int listed = 0; listed < count; ++listed) {
      int const i = suspects[listed];
      if (heights[i] == 0) {
        size = test(size);
        cells_.owned_overlaps(first + i, visit_);
        continue;
      }
      // Rows are taken two at a time, and the second may be empty.
      int const* row = starts + first_cells[i];
      for (int left = heights[i];; left -= 2, row += 2 * columns) {
        int const second = left > 1 ? -1 : 0;
        int const* const next = row + (columns & second);
        size = add_run(size, first + i, std::max(row[0], first_places[i]), row[widths[i]]);
        size = add_run(size, first + i, next[0], next[widths[i] & second]);
        if (left <= 2) break;
      }
    }
    return size;
  }

  __attribute__((always_inline)) int add_run(int size, int own, int first, int end) {
    using Eight [[gnu::vector_size(stride * sizeof(int))]] = int;
    do {
      if (size > room - stride) size = test(size);
      Eight const owns = own + Eight{};
      Eight const others = first + Eight{0, 1, 2, 3, 4, 5, 6, 7};
      std::memcpy(owns_ + size, &owns, sizeof owns);
      std::memcpy(others_ + size, &others, sizeof others);
      size += std::min(end - first, stride);
      first += stride;
    } while (first < end);
    return size;
  }

  __attribute__((noinline)) int test(int size) {
    Disc<Real> const* const discs = cells_.data();
    auto const offset = [&](int own, int other) {
      return Offset<Real>{discs[other].x - discs[own].x, discs[other].y - discs[own].y};
    };
    auto const keep = [&](auto const& passes) {
      int kept = 0;
      for_each_if(
          size, [&](int i) { return passes(owns_[i], others_[i]); },
          [&](int i) {
            owns_[kept] = owns_[i];
            others_[kept++] = others_[i];
          });
      size = kept;
    };
    keep([&](int own, int other) {
      return int{offset(own, other).shorter_than(discs[own].radius + discs[other].radius)};
    });
    keep([&](int own, int other) {
      return cells_.owns(discs[own].radius, own, discs[other].radius, other);
    });
    for (int i = 0; i < size; ++i) visit_(owns_[i], others_[i], offset(owns_[i], others_[i]));
    return 0;
  }

  Cells<Real> const& cells_;
  Visit const& visit_;
  int crowded_blocks_ = 0;  // Those that are left to search without listing suspects first.
  int owns_[room];
  int others_[room];
};

template <class Real, class Visit>
void overlaps_by_cores(Exec const& exec, Cells<Real> const& cells, Visit const& visit) {
  constexpr int share = 512;
  Kokkos::parallel_for("yoke::collision::overlaps",
                       Range(exec, 0, math::divide_up(cells.capacity(), share)), [&](Index task) {
                         int const first = static_cast<int>(task) * share;
                         Sweep(cells, visit).over(first, std::min(first + share, cells.size()));
                       });
}

// A wide search would stall its warp, so the team defers those and then gives each several lanes.
template <class Real, class Visit>
void overlaps_by_teams(Exec const& exec, Cells<Real> const& cells, Visit const& visit) {
  constexpr int share = 256;
  constexpr int threads = team_threads(share);
  constexpr int lanes = 8;
  constexpr int most_cells_alone = 8;
  constexpr int bytes = (share + 1) * sizeof(int);
  auto const teams = Teams(exec, math::divide_up(cells.capacity(), share), threads)
                         .set_scratch_size(0, Kokkos::PerTeam(bytes));
  Kokkos::parallel_for(
      "yoke::collision::overlaps", by_argument(teams), KOKKOS_LAMBDA(Team const& team) {
        int* const aside = static_cast<int*>(team.team_shmem().get_shmem(bytes));
        int* const count = aside + share;
        if (team.team_rank() == 0) *count = 0;
        quick_barrier(team);
        for (int i = team.team_rank(); i < share; i += threads) {
          int const place = team.league_rank() * share + i;
          if (place >= cells.size()) break;
          Window<Real> const window = cells.window_of(place);
          if (window.across.size() * window.up.size() > most_cells_alone) {
            aside[add_in_team(count, 1)] = place;
          } else {
            cells.owned_overlaps(place, visit);
          }
        }
        quick_barrier(team);
        for (int i = team.team_rank(); i < *count * lanes; i += threads)
          cells.owned_overlaps(aside[i / lanes], visit, {i % lanes, lanes});
      });
}

// Calls visit(place, other place, offset to the other) on the device, once for each pair and in any
// order. It is asynchronous, and a transfer::Graph may record it.
template <class Real, class Visit>
void for_each_overlap(Exec const& exec, Cells<Real> const& cells, Visit const& visit,
                      [[maybe_unused]] bool gpu_kernels = false) {
  if constexpr (has_core_kernels) {
    if (!gpu_kernels) return overlaps_by_cores(exec, cells, visit);
  }
  overlaps_by_teams(exec, cells, visit);
}

}  // namespace yoke::collision
