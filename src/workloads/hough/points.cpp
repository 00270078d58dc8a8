#include "points.hpp"

#include "yoke/core/math.hpp"

namespace yoke::hough {
namespace {

constexpr int run_pixels = 32;

// Returns a mask of the nonzero pixels among the first 32, or among `count` if that is fewer.
YOKE_INLINE std::uint32_t edge_bits(std::uint8_t const* pixels, int count) {
  std::uint32_t bits = 0;
  if (count < run_pixels || reinterpret_cast<std::uintptr_t>(pixels) % 8 != 0) {
    for (int i = 0; i < count && i < run_pixels; ++i) bits |= (pixels[i] != 0 ? 1U : 0U) << i;
    return bits;
  }
  for (int i = 0; i < run_pixels; i += 8) {
    constexpr std::uint64_t low = 0x7f7f7f7f7f7f7f7fU;
    std::uint64_t eight = 0;
    memcpy(&eight, __builtin_assume_aligned(pixels + i, 8), sizeof eight);
    // Each byte's top bit is set if the byte is nonzero, and the product packs those 8 bits.
    std::uint64_t const tops = (((eight & low) + low) | eight) & ~low;
    bits |= static_cast<std::uint32_t>(tops * 0x0002040810204081U >> 56U) << i;
  }
  return bits;
}

}  // namespace

Points::Points(Exec const& exec, Index most_points, int most_rows)
    : packed(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("yoke::hough::points")),
             most_points),
      row_starts(labelled(exec, "yoke::hough::row_starts"), most_rows + 1),
      total(labelled(exec, "yoke::hough::total"), 1) {}

void Points::gather(Exec const& exec, Pixels const& edges, int first_row, int rows) {
  band_first = first_row;
  band_rows = rows;
  Points const out = *this;
  int const width = edges.extent_int(1);
  int const runs = math::divide_up(width, run_pixels);
  Kokkos::parallel_scan(
      "yoke::hough::gather",
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>(exec, 0, rows * runs),
      KOKKOS_LAMBDA(int item, int& place, bool last_pass) {
        int const row = item / runs;
        int const x = item % runs * run_pixels;
        std::uint32_t bits = edge_bits(&edges(first_row + row, x), width - x);
        if (!last_pass) {
          place += math::count_bits(bits);
          return;
        }
        if (x == 0) out.row_starts(row) = place;
        for (; bits != 0; bits &= bits - 1) {
          int const lowest = math::count_bits((bits - 1) & ~bits);
          out.packed(place++) = static_cast<std::uint32_t>(first_row + row) << 16U | (x + lowest);
        }
        if (item < rows * runs - 1) return;
        out.row_starts(rows) = place;
        out.total(0) = (first_row == 0 ? 0 : out.total(0)) + place;
      });
}

Index count_edges(Exec const& exec, Pixels const& edges) {
  Index count = 0;
  Kokkos::parallel_reduce(
      "yoke::hough::count_edges", Range(exec, 0, static_cast<Index>(edges.size())),
      KOKKOS_LAMBDA(Index i, Index & sum) { sum += edges.data()[i] != 0 ? 1 : 0; }, count);
  return count;
}

}  // namespace yoke::hough
