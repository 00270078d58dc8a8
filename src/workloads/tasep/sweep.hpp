#pragma once

#include "pass.hpp"

namespace yoke::tasep {

// Moves the front through the levels. It launches only the tiles that have reached their first hop
// and not yet their last, so that work follows hops however the front is tilted in time.
class Sweep {
 public:
  // Starts at the lattices' first level.
  Sweep(Exec const& exec, Lattices const& lattices, Tiling const& tiling);

  [[nodiscard]] bool done() const { return waiting_.empty() && active_.empty(); }
  [[nodiscard]] Index level() const { return level_; }
  [[nodiscard]] DeviceVector<double> const& front() const { return front_[0]; }

  // Goes on from a front that the caller has written.
  void restore(Index level);

  // Returns how far the tiles have come, as the mean share of `end_time`.
  double advance(Lattices const& lattices, double end_time);

 private:
  struct Waiting {
    Index level;  // At which the tile first matters.
    int tile;
  };

  [[nodiscard]] int enlist();

  Exec exec_;
  Tiles tiles_;
  int tile_count_;
  Index level_ = 0;
  std::vector<Waiting> waiting_;  // The next is last.
  std::vector<int> active_;
  DeviceVector<double> front_[2];
  DeviceVector<int> listed_;
  DeviceVector<TileNews> news_;
};

}  // namespace yoke::tasep
