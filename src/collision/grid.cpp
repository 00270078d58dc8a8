#include "yoke/collision/grid.hpp"

#include <algorithm>

#include "yoke/core/huge_pages.hpp"

namespace yoke::collision {
namespace {

constexpr int most_slices = 1 << 24;  // A float still counts them.

template <class Real>
Box<Real> checked(Box<Real> box, int capacity) {
  Real const longest = std::is_integral_v<Real> ? 1 << 30 : std::numeric_limits<Real>::max();
  if (!(box.width > 0 && box.height > 0 && box.width <= longest && box.height <= longest)) {
    throw std::invalid_argument("a box's sides must be positive and finite; as int, up to 2^30");
  }
  if (capacity < 0 || capacity > Grid<Real>::max_discs)
    throw std::invalid_argument("a grid holds from 0 to 1e9 discs");
  return box;
}

int slices(double wanted, int capacity) {
  return static_cast<int>(std::clamp<double>(wanted, 1, std::clamp(capacity, 1, most_slices)));
}

// Cells are tall: a row's neighbours lie side by side in memory, and every further row costs a
// search more than a few further discs do.
template <class Real>
int rows_for(Box<Real> box, int capacity) {
  constexpr double tallness = 4;
  return slices(std::sqrt(capacity / tallness * box.height / box.width), capacity);
}

template <class Real>
KOKKOS_INLINE_FUNCTION Real image(Real coordinate, Real length) {
  if (!(coordinate < 0 || coordinate >= length)) return coordinate;
  auto const rest = static_cast<Real>(fmod(static_cast<double>(coordinate), double{1} * length));
  Real const inside = rest < 0 ? rest + length : rest;
  return inside >= length ? 0 : inside;
}

template <class Real>
struct Input {
  Box<Real> box;
  DeviceMatrix<Real const> positions;
  DeviceVector<Real const> radii;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Offset<Real> centre(int index) const {
    Offset<Real> const given{positions(index, 0), positions(index, 1)};
    if (!box.periodic) return given;
    return {image(given.x, box.width), image(given.y, box.height)};
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Disc<Real> disc(int index) const {
    Offset<Real> const at = centre(index);
    return {at.x, at.y, radii(index) < 0 ? 0 : radii(index), index};
  }
};

template <class Real>
void sort(Exec const& exec, Cells<Real> const& cells, Input<Real> const& input,
          DeviceVector<int> const& ranks, DeviceVector<int> const& order) {
  int const size = input.radii.extent_int(0);
  auto const discs = by_argument(Range(exec, 0, size));
  Kokkos::parallel_for(
      "yoke::collision::enter", discs, KOKKOS_LAMBDA(Index index) {
        Offset<Real> const at = input.centre(index);
        ranks(index) = cells.enter(at.x, at.y);
      });
  cells.close(exec);
  Kokkos::parallel_for(
      "yoke::collision::order", discs, KOKKOS_LAMBDA(Index index) {
        Offset<Real> const at = input.centre(index);
        order(cells.place(at.x, at.y, ranks(index))) = index;
      });
  // Within a cell the indices rise, whichever thread entered first.
  Kokkos::parallel_for(
      "yoke::collision::gather", discs, KOKKOS_LAMBDA(Index entry) {
        constexpr int ahead = 24;
        if (device_is_host && entry + ahead < size) {
          prefetch(&input.positions(order(entry + ahead), 0));
          prefetch(&input.radii(order(entry + ahead)));
        }
        Disc<Real> const disc = input.disc(order(entry));
        int const cell = cells.cell(disc.x, disc.y);
        int const first = cells.start(cell);
        int const end = cells.start(cell + 1);
        int place = first;
        for (int i = first; i < end; ++i) place += order(i) < disc.index ? 1 : 0;
        cells[place] = disc;
      });
}

KOKKOS_INLINE_FUNCTION Pair pair_of(int one, int other) {
  return one < other ? Pair{one, other} : Pair{other, one};
}

template <class Real>
Index count_pairs(Exec const& exec, Cells<Real> const& cells, int size,
                  DeviceVector<int> const& counts, DeviceVector<int> const& partners) {
  Index total = 0;
  Kokkos::parallel_reduce(
      "yoke::collision::count", by_argument(Range(exec, 0, size)),
      KOKKOS_LAMBDA(Index place, Index & sum) {
        int count = 0;
        int partner = 0;
        cells.smaller_overlaps(place, [&](int, Disc<Real> const& disc, Offset<Real>) {
          partner = disc.index;
          ++count;
        });
        counts(place) = count;
        partners(place) = partner;
        sum += count;
      },
      total);
  return total;
}

template <class Real>
void list_pairs(Exec const& exec, Cells<Real> const& cells, int size,
                DeviceVector<int> const& starts, DeviceVector<int> const& partners,
                DeviceVector<Pair> const& pairs) {
  Kokkos::parallel_for(
      "yoke::collision::list", by_argument(Range(exec, 0, size)), KOKKOS_LAMBDA(Index place) {
        int next = starts(place);
        int const count = starts(place + 1) - next;
        if (count == 0) return;
        int const own = cells[place].index;
        if (count == 1) {
          pairs(next) = pair_of(own, partners(place));
          return;
        }
        cells.smaller_overlaps(place, [&](int, Disc<Real> const& disc, Offset<Real>) {
          pairs(next++) = pair_of(own, disc.index);
        });
      });
}

}  // namespace

template <class Real>
Cells<Real>::Cells(Exec const& exec, Box<Real> box, int capacity)
    : box_(checked(box, capacity)),
      rows_(rows_for(box, capacity)),
      columns_(slices(static_cast<double>(capacity) / rows_, capacity)),
      per_width_(static_cast<Scale>(columns_) / static_cast<Scale>(box.width)),
      per_height_(static_cast<Scale>(rows_) / static_cast<Scale>(box.height)),
      slack_(box.periodic
                 ? 4 * std::numeric_limits<Real>::epsilon() * std::max(box.width, box.height)
                 : 0),
      bins_(exec, "yoke::collision::cells", rows_ * columns_),
      discs_(in_huge_pages<Disc<Real>>(exec, "yoke::collision::discs", capacity)) {}

template <class Real>
Grid<Real>::Grid(Exec const& exec, Box<Real> box, int capacity)
    : cells_(exec, box, capacity),
      spare_(labelled(exec, "yoke::collision::spare"), capacity),
      order_(in_huge_pages<int>(exec, "yoke::collision::order", capacity)),
      found_(exec, "yoke::collision::found", capacity) {}

template <class Real>
void Grid<Real>::build(Exec const& exec, DeviceMatrix<Real const> const& positions,
                       DeviceVector<Real const> const& radii) {
  if (positions.extent(0) != radii.size() || positions.extent(1) != 2)
    throw std::invalid_argument("positions must have a row of x and y for each radius");
  if (radii.size() > order_.size())
    throw std::length_error("there are more discs than the grid was made for");
  size_ = radii.extent_int(0);
  sort(exec, cells_, Input<Real>{cells_.box(), positions, radii}, spare_, order_);
}

template <class Real>
DeviceVector<Pair const> Grid<Real>::pairs(Exec const& exec) {
  Index const total = count_pairs(exec, cells_, size_, found_.counts(), spare_);
  if (total > std::numeric_limits<int>::max()) {
    Kokkos::deep_copy(exec, found_.counts(), 0);
    throw std::length_error("2^31 pairs or more cannot be listed: use for_each_pair()");
  }
  found_.close(exec);
  if (total > static_cast<Index>(pairs_.size())) {
    pairs_ = {};  // Not both at once.
    pairs_ = DeviceVector<Pair>(labelled(exec, "yoke::collision::pairs"), total + total / 8);
  }
  list_pairs(exec, cells_, size_, found_.starts(), spare_, pairs_);
  return Kokkos::subview(pairs_, std::make_pair(Index{0}, total));
}

template class Cells<float>;
template class Cells<double>;
template class Cells<int>;
template class Grid<float>;
template class Grid<double>;
template class Grid<int>;

}  // namespace yoke::collision
