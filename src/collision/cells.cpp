#include <algorithm>

#include "core/huge_pages.hpp"
#include "yoke/collision/grid.hpp"

namespace yoke::collision {
namespace {

constexpr int most_slices = 1 << 24;  // A float holds integers exactly up to here.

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

// Cells are taller than wide: the cells of a row are contiguous in memory, so an extra row costs a
// search more than a few extra discs do.
template <class Real>
int rows_for(Box<Real> box, int capacity) {
  constexpr double tallness = 4;
  return slices(std::sqrt(capacity / tallness * box.height / box.width), capacity);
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
      discs_(in_huge_pages<Disc<Real>>(exec, "yoke::collision::discs", capacity)),
      common_(labelled(exec, "yoke::collision::common_radius"), 1) {}

template class Cells<float>;
template class Cells<double>;
template class Cells<int>;

}  // namespace yoke::collision
