#pragma once

#include "pass.hpp"

namespace yoke::tasep {

// Advances the front, each cell's latest hop time, through the levels. It launches only the tiles
// between their first and last hop, so that work is proportional to hops however the front is
// tilted in time. All ranks are at the same level.
class Sweep {
 public:
  // Starts at the lattices' first level.
  Sweep(Exec const& exec, Lattices const& lattices, Subdomain const& subdomain,
        run::Ranks const& ranks);

  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] Index level() const { return level_; }
  [[nodiscard]] DeviceVector<double> const& front() const { return front_[0]; }

  // Resumes at `level`, after the caller has filled front().
  void restore(Index level);

  // Runs some passes. Returns the tiles' mean progress, as a fraction of `end_time`.
  double advance(Lattices const& lattices, double end_time);

 private:
  struct Waiting {
    Index level;  // The level from which the tile must run.
    int tile;
  };

  [[nodiscard]] Index next_level() const;
  [[nodiscard]] int count_passes() const;
  void activate(Index until);
  void exchange_halos() const;

  Exec exec_;
  Subdomain const& subdomain_;
  run::Ranks const& ranks_;
  Tiles const& tiles_ = subdomain_.tiles;
  int tile_count_;
  Index level_ = 0;
  bool done_ = false;
  std::vector<Waiting> waiting_;  // By descending level, so the next to start is last.
  std::vector<int> active_;
  DeviceVector<double> front_[2];
  DeviceVector<int> listed_;
  DeviceVector<TileStatus> status_;
  Matrix<double, PinnedSpace> halos_;  // Send and receive buffers, for the left and the right.
};

}  // namespace yoke::tasep
