#include "bookkeeping.hpp"

#include <algorithm>
#include <limits>

namespace yoke::tasep {
namespace {

// Adds each moment's gains to those of the first moment of `longer` that is not before it.
void merge_gains(Exec const& exec, DeviceMatrix<Index> const& gains, Timeline const& old,
                 Timeline const& longer) {
  if (gains.size() == 0) return;
  std::vector<Index> const before = to_host(exec, gains);
  std::vector<Index> after(before.size());
  Index const width = gains.extent_int(1);
  for (int moment = 0; moment < old.moments(); ++moment) {
    Index const to = longer.moment_from(old.times[moment]) * width;
    for (Index i = 0; i < width; ++i) after[to + i] += before[moment * width + i];
  }
  to_device(exec, gains, after);
}

}  // namespace

Books allocate_books(Exec const& exec, Model const& model, Layout const& layout, Index slots,
                     Index lattices) {
  Books books;
  int const cuts = most_blocks(model) + 1;
  int const shards = std::min<Index>(lattices, 61);  // Shards reduce atomic contention.
  allocate(exec, books.moments, "moments", Books::most_moments);
  allocate(exec, books.moment, "moment", slots);
  allocate(exec, books.residence, "residence", slots);
  allocate(exec, books.occupied_at_first, "occupied_at_first", slots);
  allocate(exec, books.marks, "marks", cuts - 2, slots);
  allocate(exec, books.crossed, "crossed", slots);
  allocate(exec, books.entry_counts, "entry_counts", cuts, lattices);
  allocate(exec, books.probe_counts, "probe_counts", Books::most_moments, layout.probes());
  allocate(exec, books.end_counts, "end_counts", shards, 2 * Books::most_moments);
  if (!model.watch.empty()) {
    books.watch = copied(exec, "yoke::tasep::watch", model.watch);
    allocate(exec, books.watch_counts, "watch_counts", most_recorded_moments,
             lattices * model.watch.size());
  }
  if (model.langmuir()) {
    allocate(exec, books.bond_counts, "bond_counts", cuts, slots);
    allocate(exec, books.gains, "gains", most_recorded_moments, 61);
    allocate(exec, books.bin_gains, "bin_gains", most_recorded_moments, layout.probes());
  }
  return books;
}

void set_moments(Exec const& exec, Books& books, Timeline const& timeline) {
  std::vector<Moment> moments(Books::most_moments,
                              {std::numeric_limits<double>::infinity(), -1, 0});
  for (int i = 0; i < timeline.moments(); ++i) {
    int const cut = timeline.cut_from(timeline.times[i]);
    bool const is_cut = timeline.cuts[cut] == i;
    moments[i] = {timeline.times[i], is_cut ? cut : -1,
                  timeline.cuts[std::min(is_cut ? cut + 1 : cut, timeline.blocks())]};
  }
  to_device(exec, books.moments, moments);
  books.last_cut = timeline.blocks();
  books.end_time = timeline.times.back();
}

void keep_shared_moments(Exec const& exec, Books const& books, Timeline const& old,
                         Timeline const& longer, std::vector<Traffic> const& traffic,
                         run::Ranks const& ranks) {
  auto const move = [&](auto const& matrix, int from, int to) {
    if (from != to && matrix.size() > 0)
      Kokkos::deep_copy(exec, row(matrix, to), row(matrix, from));
  };
  for (int cut = 1; cut < longer.cut_from(old.times.back()); ++cut) {
    int const old_cut = old.cut_from(longer.cut_time(cut));
    move(books.marks, old_cut - 1, cut - 1);
    move(books.entry_counts, old_cut, cut);
    move(books.bond_counts, old_cut, cut);
  }
  std::vector<Index> end_counts(books.end_counts.size());
  for (int moment = 0; moment < longer.moment_from(old.times.back()); ++moment) {
    int const old_moment = old.moment_from(longer.times[moment]);
    move(books.probe_counts, old_moment, moment);
    move(books.watch_counts, old_moment, moment);
    for (int end = 0; end < 2; ++end) {
      Index const count = end == 0 ? traffic[old_moment].entries : traffic[old_moment].exits;
      end_counts[2 * moment + end] += count;
      end_counts[2 * moment + 2 + end] -= count;
    }
  }
  if (!ranks.leads()) std::fill(end_counts.begin(), end_counts.end(), 0);
  to_device(exec, books.end_counts, end_counts);
  merge_gains(exec, books.gains, old, longer);
  merge_gains(exec, books.bin_gains, old, longer);
}

void extend_traffic(Exec const& exec, Books const& books, Timeline const& timeline, int passed,
                    run::Ranks const& ranks, std::vector<Traffic>& traffic) {
  passed = std::min(passed, timeline.moments());
  if (passed == static_cast<int>(traffic.size())) return;
  auto const shards = on_host(exec, books.end_counts);
  auto const gains = on_host(exec, books.gains);
  std::vector<Index> changes(2 * passed);
  for (int shard = 0; shard < shards.extent_int(0); ++shard) {
    for (int i = 0; i < 2 * passed; ++i) changes[i] += shards(shard, i);
  }
  changes = ranks.allreduce_sum(changes);
  for (auto moment = static_cast<int>(traffic.size()); moment < passed; ++moment) {
    Traffic next = moment > 0 ? traffic.back() : Traffic{};
    next.time = timeline.times[moment];
    next.entries += changes[2 * moment];
    next.exits += changes[2 * moment + 1];
    for (int shard = 0; shard < gains.extent_int(1); ++shard) next.gained += gains(moment, shard);
    traffic.push_back(next);
  }
}

}  // namespace yoke::tasep
