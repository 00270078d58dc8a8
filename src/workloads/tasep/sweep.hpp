#pragma once

#include "pass.hpp"
#include "subdomain.hpp"

namespace yoke::tasep {

// Moves the front through the levels. It launches only the tiles that have reached their first hop
// and not yet their last, so that work follows hops however the front is tilted in time. All ranks
// keep to one level.
class Sweep {
 public:
  // Starts at the lattices' first level.
  Sweep(Exec const& exec, Lattices const& lattices, Subdomain const& subdomain,
        run::Ranks const& ranks);

  [[nodiscard]] bool done() const { return done_; }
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

  [[nodiscard]] Index next_level() const;
  [[nodiscard]] int count_passes() const;
  void enlist(Index until);
  void exchange_halos() const;

  Exec exec_;
  Subdomain const& subdomain_;
  run::Ranks const& ranks_;
  Tiles const& tiles_ = subdomain_.tiles;
  int tile_count_;
  Index level_ = 0;
  bool done_ = false;
  std::vector<Waiting> waiting_;  // The next is last.
  std::vector<int> active_;
  DeviceVector<double> front_[2];
  DeviceVector<int> listed_;
  DeviceVector<TileStatus> status_;
  Matrix<double, PinnedSpace> halos_;  // On their way out and in, to the left and to the right.
};

}  // namespace yoke::tasep
