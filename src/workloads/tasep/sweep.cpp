#include "sweep.hpp"

#include <algorithm>

#include "yoke/transfer/device.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::tasep {
namespace {

Index divide_down(Index value, int by) { return value / by - (value % by < 0 ? 1 : 0); }

Clock clock_at(Index level, int period) {
  Index const round = divide_down(level, period);
  return {level, round, static_cast<int>(level - round * period)};
}

}  // namespace

Sweep::Sweep(Exec const& exec, Lattices const& lattices, Tiling const& tiling)
    : exec_(exec),
      tiles_(choose_tiles(lattices.layout, tiling)),
      tile_count_(tiles_.count(lattices.layout)),
      listed_(labelled(exec, "yoke::tasep::listed"), tile_count_),
      news_(labelled(exec, "yoke::tasep::news"), tile_count_) {
  for (auto& front : front_) {
    front = DeviceVector<double>(labelled(exec, "yoke::tasep::front"), lattices.layout.cells());
  }
  auto const first_levels = on_host(exec, lattices.first_level);
  for (int tile = 0; tile < tile_count_; ++tile) {
    auto const span = tiles_.span(lattices.layout, tile);
    Index const first =
        *std::min_element(first_levels.data() + span.first, first_levels.data() + span.last);
    waiting_.push_back({first - lattices.layout.period, tile});
  }
  std::sort(waiting_.begin(), waiting_.end(),
            [](Waiting const& a, Waiting const& b) { return a.level > b.level; });
  level_ = 2 * divide_down(waiting_.back().level, 2);  // Passes start at even levels.
}

void Sweep::restore(Index level) {
  level_ = level;
  Kokkos::deep_copy(exec_, front_[1], front_[0]);
}

// Lists the tiles that the next passes need, and returns the number of those passes.
int Sweep::enlist() {
  if (active_.empty()) level_ = std::max(level_, 2 * divide_down(waiting_.back().level, 2));
  // Some hundredths of a second. A lone tile is bound by its chain of levels instead.
  double const budget = (device_is_host ? 1e7 : 4e7) * transfer::multiprocessors();
  constexpr int most_levels = 1 << 15;
  double work = 0;
  int passes = 0;
  for (; passes < 2 || (work < budget && passes < 64 && passes * tiles_.levels < most_levels);
       ++passes) {
    Index const reached = level_ + Index{passes + 1} * tiles_.levels;
    for (; !waiting_.empty() && waiting_.back().level < reached; waiting_.pop_back()) {
      active_.push_back(waiting_.back().tile);
    }
    work += 1.0 * active_.size() * tiles_.width() * tiles_.levels;
  }
  std::sort(active_.begin(), active_.end());
  to_device(exec_, Kokkos::subview(listed_, std::pair(std::size_t{0}, active_.size())), active_);
  return passes;
}

double Sweep::advance(Lattices const& lattices, double end_time) {
  int const passes = enlist();
  auto const count = static_cast<int>(active_.size());
  auto const heard = Kokkos::subview(news_, std::pair(0, count));
  to_device(exec_, heard, std::vector<TileNews>(count, {level_ - 1, 0}));
  for (int i = 0; i < passes; ++i, level_ += tiles_.levels) {
    Pass const pass{
        tiles_,   clock_at(level_, lattices.layout.period), count, listed_, news_, front_[0],
        front_[1]};
    if (tiles_.teams) {
      pass_by_teams(exec_, lattices, pass);
    } else if constexpr (device_is_host) {
      pass_by_cores(exec_, lattices, pass);
    }
    std::swap(front_[0], front_[1]);
  }
  transfer::check_launches();

  // A tile that sat out a whole pass has times past the end in both fronts, which is all that its
  // neighbours still need of it.
  std::vector<int> busy;
  double progress = tile_count_ - static_cast<double>(waiting_.size());
  auto const news = to_host(exec_, heard);
  for (int place = 0; place < count; ++place) {
    if (news[place].busy_level < level_ - tiles_.levels) continue;
    busy.push_back(active_[place]);
    progress -= 1 - std::min(news[place].time / end_time, 1.0);
  }
  active_ = std::move(busy);
  return progress / tile_count_;
}

}  // namespace yoke::tasep
