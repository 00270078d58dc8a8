#pragma once

#include "lister.hpp"

namespace yoke::collision {

// The GPU version, with one thread per disc.
template <class Real>
class ThreadLister final : public Lister<Real> {
 public:
  ThreadLister(Exec const& exec, int capacity)
      : spare_(labelled(exec, "yoke::collision::spare"), capacity),
        order_(labelled(exec, "yoke::collision::order"), capacity),
        staged_(labelled(exec, "yoke::collision::staged"), capacity >= least_banded ? capacity : 0),
        bands_(exec, "yoke::collision::bands", bands * math::divide_up(capacity, chunk)),
        found_(exec, "yoke::collision::found", capacity) {}

  void sort(Exec const& exec, Cells<Real> const& cells, Input<Real> const& input) override {
    size_ = input.radii.extent_int(0);
    bool const banded = size_ >= least_banded;
    if (banded) sort_into_bands(exec, cells, input);
    auto const ranks = spare_;
    auto const staged = staged_;
    auto const order = order_;
    auto const source = KOKKOS_LAMBDA(int i) { return banded ? staged(i) : input.disc(i); };
    auto const discs = by_argument(Range(exec, 0, size_));
    Kokkos::parallel_for(
        "yoke::collision::enter", discs, KOKKOS_LAMBDA(Index i) {
          Disc<Real> const disc = source(i);
          ranks(i) = cells.enter(disc.x, disc.y);
          if (i == 0) cells.common_radius()(0) = input.common_radius();
        });
    cells.close(exec);
    Kokkos::parallel_for(
        "yoke::collision::order", discs, KOKKOS_LAMBDA(Index i) {
          Disc<Real> const disc = source(i);
          order(cells.place(disc.x, disc.y, ranks(i))) = i;
        });
    // Each cell is ordered by index, so that the order of the atomics does not matter.
    Kokkos::parallel_for(
        "yoke::collision::gather", discs, KOKKOS_LAMBDA(Index entry) {
          Disc<Real> const disc = source(order(entry));
          int const cell = cells.cell(disc.x, disc.y);
          int const first = cells.start(cell);
          int const end = cells.start(cell + 1);
          int place = first;
          for (int i = first; i < end; ++i) place += source(order(i)).index < disc.index ? 1 : 0;
          cells[place] = disc;
        });
  }

  // Pre-sorts into bands of cells, so that the full sort's random accesses stay within the cache.
  // Each chunk of indices has its own bin in each band.
  void sort_into_bands(Exec const& exec, Cells<Real> const& cells, Input<Real> const& input) const {
    int const cells_in_band = math::divide_up(cells.cell_count(), bands);
    int const chunks = math::divide_up(size_, chunk);
    auto const bin = KOKKOS_LAMBDA(int index, Real x, Real y) {
      return cells.cell(x, y) / cells_in_band * chunks + index / chunk;
    };
    auto const ranks = spare_;
    auto const staged = staged_;
    auto const counts = bands_.counts();
    auto const starts = bands_.starts();
    auto const discs = by_argument(Range(exec, 0, size_));
    Kokkos::parallel_for(
        "yoke::collision::enter_bands", discs, KOKKOS_LAMBDA(Index index) {
          Offset<Real> const at = input.centre(index);
          ranks(index) = Kokkos::atomic_fetch_add(&counts(bin(index, at.x, at.y)), 1);
        });
    bands_.close(exec);
    Kokkos::parallel_for(
        "yoke::collision::fill_bands", discs, KOKKOS_LAMBDA(Index index) {
          Disc<Real> const disc = input.disc(index);
          staged(starts(bin(index, disc.x, disc.y)) + ranks(index)) = disc;
        });
  }

  Index count(Exec const& exec, Cells<Real> const& cells) override {
    auto const counts = found_.counts();
    auto const partners = spare_;
    Index const size = size_;
    Index total = 0;
    Kokkos::parallel_reduce(
        "yoke::collision::count", by_argument(Range(exec, 0, cells.capacity())),
        KOKKOS_LAMBDA(Index place, Index & sum) {
          int count = 0;
          int partner = 0;
          if (place < size) {
            cells.owned_overlaps(place, [&](int, int other_place, Offset<Real>) {
              partner = other_place;
              ++count;
            });
          }
          counts(place) = count;
          partners(place) = partner;
          sum += count;
        },
        total);
    return total;
  }

  void list(Exec const& exec, Cells<Real> const& cells) override {
    found_.close(exec);
    auto const starts = found_.starts();
    auto const partners = spare_;
    auto const listed = this->pairs;
    Kokkos::parallel_for(
        "yoke::collision::list", by_argument(Range(exec, 0, size_)), KOKKOS_LAMBDA(Index place) {
          int next = starts(place);
          int const count = starts(place + 1) - next;
          auto const add = [&](int, int other_place, Offset<Real>) {
            listed(next++) = pair_of(cells[place].index, cells[other_place].index);
          };
          if (count == 1) add(place, partners(place), {});
          if (count > 1) cells.owned_overlaps(place, add);
        });
  }

  [[nodiscard]] double work_bytes() const override {
    return bands_.bytes() + found_.bytes() + bytes_of(spare_, order_, staged_);
  }

 private:
  static constexpr int bands = 64;
  static constexpr int chunk = 1024;

  DeviceVector<int> spare_;  // Each disc's rank during a sort, and then its last partner.
  DeviceVector<int> order_;
  DeviceVector<Disc<Real>> staged_;  // The discs, sorted by band.
  Bins bands_;
  Bins found_;
  int size_ = 0;
};

}  // namespace yoke::collision
