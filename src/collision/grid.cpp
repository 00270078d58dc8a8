#include "yoke/collision/grid.hpp"

#include "core_lister.hpp"
#include "thread_lister.hpp"

namespace yoke::collision {

template <class Real>
Grid<Real>::Grid(Exec const& exec, Box<Real> box, int capacity, bool gpu_kernels)
    : cells_(exec, box, capacity), gpu_kernels_(gpu_kernels) {
  if constexpr (has_core_kernels) {
    if (!gpu_kernels) lister_ = std::make_shared<CoreLister<Real>>();
  }
  if (!lister_) lister_ = std::make_shared<ThreadLister<Real>>(exec, capacity);
}

template <class Real>
void Grid<Real>::build(Exec const& exec, DeviceMatrix<Real const> const& positions,
                       DeviceVector<Real const> const& radii) {
  if (positions.extent(0) != radii.size() || positions.extent(1) != 2)
    throw std::invalid_argument("positions must have a row of x and y for each radius");
  if (radii.size() > static_cast<std::size_t>(cells_.capacity()))
    throw std::length_error("there are more discs than the grid was made for");
  lister_->sort(exec, cells_, {cells_.box(), positions, radii});
}

template <class Real>
DeviceVector<Pair const> Grid<Real>::pairs(Exec const& exec) {
  Index const total = lister_->count(exec, cells_);
  if (total > std::numeric_limits<int>::max())
    throw std::length_error("2^31 pairs or more cannot be listed: use for_each_pair()");
  DeviceVector<Pair>& listed = lister_->pairs;
  if (total > static_cast<Index>(listed.size())) {
    listed = {};  // Not both at once.
    listed = DeviceVector<Pair>(labelled(exec, "yoke::collision::pairs"), total + total / 8);
  }
  lister_->list(exec, cells_);
  return Kokkos::subview(listed, std::make_pair(Index{0}, total));
}

template <class Real>
double Grid<Real>::bytes() const {
  return cells_.bytes() + lister_->work_bytes() + bytes_of(lister_->pairs);
}

template class Grid<float>;
template class Grid<double>;
template class Grid<int>;

}  // namespace yoke::collision
