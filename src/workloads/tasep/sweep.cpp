#include "sweep.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "schedule.hpp"
#include "transfer/device.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::tasep {
namespace {

constexpr Index never = std::numeric_limits<Index>::max();

Index divide_down(Index value, int by) { return value / by - (value % by < 0 ? 1 : 0); }

Clock clock_at(Index level, int period) {
  Index const round = divide_down(level, period);
  return {level, round, static_cast<int>(level - round * period)};
}

}  // namespace

Sweep::Sweep(Exec const& exec, Lattices const& lattices, Subdomain const& subdomain,
             run::Ranks const& ranks)
    : exec_(exec),
      subdomain_(subdomain),
      ranks_(ranks),
      tile_count_(tiles_.count()),
      listed_(labelled(exec, "yoke::tasep::listed"), tile_count_),
      status_(labelled(exec, "yoke::tasep::tile_status"), tile_count_) {
  for (auto& front : front_) {
    front = DeviceVector<double>(labelled(exec, "yoke::tasep::front"), lattices.layout.cells());
  }
  if (tiles_.cut) {
    halos_ = Matrix<double, PinnedSpace>("yoke::tasep::halos", 4,
                                         std::max(tiles_.left, tiles_.right) * strand_cells);
  }
  auto const first_levels = on_host(exec, lattices.first_level);
  for (int tile = 0; tile < tile_count_; ++tile) {
    auto const span = tiles_.span(lattices.layout, tile);
    Index const* const own = &first_levels(lattices.layout.place(span.first));
    Index const first = *std::min_element(own, own + (span.last - span.first));
    waiting_.push_back({first - lattices.layout.period, tile});
  }
  std::sort(waiting_.begin(), waiting_.end(),
            [](Waiting const& a, Waiting const& b) { return a.level > b.level; });
  level_ = ranks_.min(2 * divide_down(waiting_.back().level, 2));
}

void Sweep::restore(Index level) {
  level_ = level;
  Kokkos::deep_copy(exec_, front_[1], front_[0]);
}

// Returns the next level at which this rank has work. Passes start at even levels.
Index Sweep::next_level() const {
  if (!active_.empty()) return level_;
  if (waiting_.empty()) return never;
  return std::max(level_, 2 * divide_down(waiting_.back().level, 2));
}

// Returns enough passes for some hundredths of a second. A lone tile is limited by levels instead.
int Sweep::count_passes() const {
  double const budget = schedule::sweep_budget * transfer::multiprocessors();
  constexpr int most_levels = 1 << 15;
  double work = 0;
  int passes = 0;
  std::size_t tiles = active_.size();
  for (auto next = waiting_.rbegin();
       passes < 2 || (work < budget && passes < 64 && passes * tiles_.levels < most_levels);
       ++passes) {
    Index const reached = level_ + Index{passes + 1} * tiles_.levels;
    for (; next != waiting_.rend() && next->level < reached; ++next) ++tiles;
    work += 1.0 * tiles * tiles_.width() * tiles_.levels;
  }
  return passes;
}

// Adds the tiles that start before that level to the active list, and uploads the list.
void Sweep::activate(Index until) {
  for (; !waiting_.empty() && waiting_.back().level < until; waiting_.pop_back())
    active_.push_back(waiting_.back().tile);
  std::sort(active_.begin(), active_.end());
  to_device(exec_, Kokkos::subview(listed_, std::pair(std::size_t{0}, active_.size())), active_);
}

// Halos are staged through the host, so that MPI need not be GPU-aware.
void Sweep::exchange_halos() const {
  enum Row { out_left, out_right, in_left, in_right };
  run::Share const held = subdomain_.held();
  std::array<run::Share, 4> const strands = {{{tiles_.first, tiles_.first + subdomain_.sent_left},
                                              {tiles_.last - subdomain_.sent_right, tiles_.last},
                                              {held.first, tiles_.first},
                                              {tiles_.last, held.last}}};
  auto const cells = [&](Row row) { return strands[row].size() * strand_cells; };
  auto const on_device = [&](Row row) {
    Index const first = subdomain_.layout.place(strands[row].first) * strand_cells;
    return Kokkos::subview(front_[0], std::pair(first, first + cells(row)));
  };
  auto const staged = [&](Row row) {
    return Kokkos::subview(halos_, Index{row}, std::pair(Index{0}, cells(row)));
  };
  auto const border = [&](Row out, Row in) {
    return run::Ranks::Halo{&halos_(Index{out}, 0), cells(out) * sizeof(double),
                            &halos_(Index{in}, 0), cells(in) * sizeof(double)};
  };
  for (Row const row : {out_left, out_right}) Kokkos::deep_copy(exec_, staged(row), on_device(row));
  exec_.fence();  // MPI reads them next.
  ranks_.sendrecv(border(out_left, in_left), border(out_right, in_right));
  for (Row const row : {in_left, in_right}) Kokkos::deep_copy(exec_, on_device(row), staged(row));
}

double Sweep::advance(Lattices const& lattices, double end_time) {
  level_ = ranks_.min(next_level());
  int const passes = ranks_.min(count_passes());
  activate(level_ + Index{passes} * tiles_.levels);
  auto const count = static_cast<int>(active_.size());
  auto const listed_status = Kokkos::subview(status_, std::pair(0, count));
  to_device(exec_, listed_status, std::vector<TileStatus>(count, {level_ - 1, 0}));
  for (int i = 0; i < passes; ++i, level_ += tiles_.levels) {
    Pass const pass{
        tiles_,   clock_at(level_, lattices.layout.period), count, listed_, status_, front_[0],
        front_[1]};
    if (count > 0 && tiles_.teams) pass_by_teams(exec_, lattices, pass);
    if constexpr (schedule::has_core_kernel) {
      if (count > 0 && !tiles_.teams) pass_by_cores(exec_, lattices, pass);
    }
    std::swap(front_[0], front_[1]);
    if (tiles_.cut) exchange_halos();
  }
  transfer::check_launches();

  // A tile that was idle for a whole pass is dropped: both fronts hold times past the end for it,
  // which is all that its neighbours still need.
  std::vector<int> busy;
  double progress = tile_count_ - static_cast<double>(waiting_.size());
  auto const status = to_host(exec_, listed_status);
  for (int place = 0; place < count; ++place) {
    if (status[place].busy_level < level_ - tiles_.levels) continue;
    busy.push_back(active_[place]);
    progress -= 1 - std::min(status[place].time / end_time, 1.0);
  }
  active_ = std::move(busy);
  done_ = ranks_.min(next_level()) == never;
  return ranks_.sum(progress / tile_count_) / ranks_.size();
}

}  // namespace yoke::tasep
