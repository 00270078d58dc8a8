#pragma once

#include "lister.hpp"

namespace yoke::collision {

// For a GPU: a thread to each disc.
template <class Real>
class ThreadLister final : public Lister<Real> {
 public:
  ThreadLister(Exec const& exec, int capacity)
      : spare_(labelled(exec, "yoke::collision::spare"), capacity),
        order_(labelled(exec, "yoke::collision::order"), capacity),
        found_(exec, "yoke::collision::found", capacity) {}

  void sort(Exec const& exec, Cells<Real> const& cells, Input<Real> const& input) override {
    auto const ranks = spare_;
    auto const order = order_;
    size_ = input.radii.extent_int(0);
    auto const discs = by_argument(Range(exec, 0, size_));
    Kokkos::parallel_for(
        "yoke::collision::enter", discs, KOKKOS_LAMBDA(Index index) {
          Offset<Real> const at = input.centre(index);
          ranks(index) = cells.enter(at.x, at.y);
          if (index == 0) cells.common_radius()(0) = input.common_radius();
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
          Disc<Real> const disc = input.disc(order(entry));
          int const cell = cells.cell(disc.x, disc.y);
          int const first = cells.start(cell);
          int const end = cells.start(cell + 1);
          int place = first;
          for (int i = first; i < end; ++i) place += order(i) < disc.index ? 1 : 0;
          cells[place] = disc;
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
    return found_.bytes() + bytes_of(spare_, order_);
  }

 private:
  DeviceVector<int> spare_;  // Each disc's rank during a sort, and then its last partner.
  DeviceVector<int> order_;
  Bins found_;
  int size_ = 0;
};

}  // namespace yoke::collision
