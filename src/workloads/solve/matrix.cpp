#include "matrix.hpp"

#include <algorithm>

namespace yoke::solve {
namespace {

// A GPU's thread is slow along a long row, which Kokkos Kernels shares among several.
bool suits_library(System const& system) {
  if (device_is_host || system.grid > 0) return false;
  constexpr int long_mean_row = 10;
  constexpr int long_row = 256;
  auto const& starts = system.matrix.starts;
  return system.entries() > std::int64_t{long_mean_row} * system.rows() ||
         std::adjacent_find(starts.begin(), starts.end(), [](Index start, Index end) {
           return end - start > long_row;
         }) != starts.end();
}

CompressedRows on_device(Exec const& exec, io::SparseMatrix const& matrix) {
  return {copied(exec, "yoke::solve::starts",
                 std::vector<int>(matrix.starts.begin(), matrix.starts.end())),
          copied(exec, "yoke::solve::columns", matrix.columns),
          copied(exec, "yoke::solve::values", matrix.values)};
}

DeviceVector<std::uint8_t> neighbours_in_grid(Exec const& exec, int side) {
  DeviceVector<std::uint8_t> neighbours(labelled(exec, "yoke::solve::neighbours"), side * side);
  Kokkos::parallel_for(
      "yoke::solve::neighbours", Range(exec, 0, neighbours.extent_int(0)),
      KOKKOS_LAMBDA(Index row) {
        Index const column = row % side;
        neighbours(row) = (column > 0 ? StencilProduct::left : 0) |
                          (column + 1 < side ? StencilProduct::right : 0);
      });
  return neighbours;
}

}  // namespace

DeviceOperator::DeviceOperator(Exec const& exec, System const& system, Product product) {
  bool const library =
      product == Product::library || (product == Product::automatic && suits_library(system));
  if (system.grid > 0 && !library) {
    side_ = system.grid;
    neighbours_ = neighbours_in_grid(exec, side_);
    return;
  }
  if (system.entries() > System::max_entries)
    throw std::length_error("a matrix may have at most System::max_entries entries");
  rows_ =
      system.grid > 0 ? on_device(exec, assembled(system).matrix) : on_device(exec, system.matrix);
  if (library) library_ = through_kokkos_kernels(rows_);
}

DeviceOperator::Times DeviceOperator::times(Exec const& exec, double const* in,
                                            double* spare) const {
  if (side_ > 0) return StencilProduct{in, neighbours_.data(), side_};
  if (!library_)
    return RowProduct{in, rows_.starts.data(), rows_.columns.data(), rows_.values.data()};
  library_(exec, in, spare);
  return StoredProduct{spare};
}

}  // namespace yoke::solve
