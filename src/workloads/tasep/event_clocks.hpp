#pragma once

#include "event_tile.hpp"

namespace yoke::tasep {

// A tile's sites in groups that share a clock. A cell is a footprint wide, so that no move reaches
// past its neighbours. The lattice's last also has the sites that remain.
class ClockCells {
 public:
  YOKE_INLINE explicit ClockCells(TilePlace const& place)
      : place_(place), footprint_(place.lattice.footprint), count_(place.tile.bonds / footprint_) {
    int const first_bond = place.state.ring ? 1 : 0;
    int const bonds = place.lattice.sites + 1 - first_bond;
    last_cell_ = bonds / footprint_ - 1 - (place.tile.first - first_bond) / footprint_;
    remainder_ = bonds % footprint_;
  }

  [[nodiscard]] YOKE_INLINE int count() const { return count_; }

  [[nodiscard]] YOKE_INLINE int first_node(int cell) const {
    return cell * footprint_ + (cell > last_cell_ ? remainder_ : 0);
  }

  [[nodiscard]] YOKE_INLINE std::uint32_t block(int cell) const {
    return static_cast<std::uint32_t>(place_.slot(first_node(cell)));
  }

  // Enough for the moves of a site that is occupied, and of one that is not.
  [[nodiscard]] YOKE_INLINE double site_rate(int node) const {
    int const bond = place_.bond(node);
    double const hop = place_.pace(bond);
    double const leave = hop + place_.state.detachment;
    return bond == 0 ? hop : leave > place_.state.attachment ? leave : place_.state.attachment;
  }

  [[nodiscard]] YOKE_INLINE double total_rate(int cell) const {
    double total = 0;
    for (int node = first_node(cell); node < first_node(cell + 1); ++node) total += site_rate(node);
    return total > 1e-30 ? total : 1e-30;
  }

 private:
  TilePlace const& place_;
  int footprint_;
  int count_;
  int last_cell_ = 0;  // The lattice's last, counted from the tile's first.
  int remainder_ = 0;
};

// For Langmuir kinetics, which no recursion over particles describes. An event is a ring of a
// cell's Poisson clock, which picks a site and a move to try there (Harris, 1978). It waits until
// both neighbours' clocks are later (Lubachevsky, 1988).
class Clocks {
 public:
  static constexpr Purpose purpose = Purpose::site_clock;
  static constexpr int bytes(int room) { return 16 * room; }

  YOKE_INLINE Clocks(TileCopy const& copy, char* scratch, int room)
      : copy_(copy),
        state_(copy.state),
        footprint_(copy.lattice.footprint),
        rings_at_(reinterpret_cast<double*>(scratch)),
        rings_(reinterpret_cast<Index*>(rings_at_ + room)),
        cells_(copy) {}

  [[nodiscard]] YOKE_INLINE int events() const { return cells_.count(); }

  YOKE_INLINE void load(int cell) const {
    Index const slot = copy_.slot(cells_.first_node(cell));
    rings_[cell] = state_.rings(slot);
    rings_at_[cell] = state_.rings_at(slot);
  }

  YOKE_INLINE void store(int cell) const {
    Index const slot = copy_.slot(cells_.first_node(cell));
    state_.rings(slot) = rings_[cell];
    state_.rings_at(slot) = rings_at_[cell];
  }

  [[nodiscard]] YOKE_INLINE int first_tokens(int cell) const {
    return (precedes(cell, cell - 1) ? TileCopy::from_behind : 0) |
           (precedes(cell, cell + 1) ? TileCopy::from_ahead : 0);
  }

  [[nodiscard]] YOKE_INLINE DrawId draw_id(int cell) const {
    return {rings_[cell], cells_.block(cell), 0};
  }

  [[nodiscard]] YOKE_INLINE bool take(int cell, Draw const& drawn, EventQueue const& ready) const {
    double const time = rings_at_[cell];
    if (time > state_.end_time) return false;
    double const total = cells_.total_rate(cell);
    // 32 bits would be too coarse for rates of attachment that fall with the lattice's length.
    double share = (drawn.choice_high + drawn.choice_low * 0x1p-32) * 0x1p-32 * total;
    int node = cells_.first_node(cell);
    for (; node + 1 < cells_.first_node(cell + 1) && share >= cells_.site_rate(node); ++node)
      share -= cells_.site_rate(node);
    rings_at_[cell] = time + drawn.wait / total;
    ++rings_[cell];

    int const tokens = copy_.tokens[cell] = first_tokens(cell);
    if (int const behind = wrapped(cell - 1); behind >= 0)
      copy_.give(behind, (~tokens & TileCopy::from_behind) * TileCopy::from_ahead, ready);
    if (int const ahead = wrapped(cell + 1); ahead < events())
      copy_.give(ahead, (~tokens & TileCopy::from_ahead) / TileCopy::from_ahead, ready);
    ready.add_if(tokens == TileCopy::both, cell);
    try_move(node, share, time);
    return true;
  }

 private:
  [[nodiscard]] YOKE_INLINE int wrapped(int cell) const {
    return !copy_.wraps ? cell : cell < 0 ? events() - 1 : cell == events() ? 0 : cell;
  }

  // A lattice's ends hold nothing up, and a tile's ends inside it everything. The earlier bond wins
  // a tie.
  [[nodiscard]] YOKE_INLINE bool precedes(int cell, int neighbour) const {
    neighbour = wrapped(neighbour);
    if (neighbour < 0) return copy_.tile.first == 0;
    if (neighbour == events()) return copy_.has_exit;
    if (rings_at_[cell] != rings_at_[neighbour]) return rings_at_[cell] < rings_at_[neighbour];
    return copy_.bond(cells_.first_node(cell)) <= copy_.bond(cells_.first_node(neighbour));
  }

  // `share` is uniform below site_rate().
  YOKE_INLINE void try_move(int node, double share, double time) const {
    int const bond = copy_.bond(node);
    double const hop = copy_.pace(bond);
    if (bond == 0) {
      if (share < hop && copy_.is_free(1, footprint_)) copy_.hop(node, time);
    } else if (share < hop && copy_.occupied[node] > copy_.particles_at(node + footprint_)) {
      copy_.hop(node, time);
    } else if (share < state_.attachment &&
               copy_.is_free(node - footprint_ + 1, node + footprint_ - 1)) {
      copy_.occupied[node] = 1;
      copy_.arrived[node] = time;
      count_gain(bond, time, 1);
    } else if (share >= hop && share < hop + state_.detachment && copy_.occupied[node] != 0) {
      copy_.leave(node, time);
      count_gain(bond, time, -1);
    }
  }

  YOKE_INLINE void count_gain(int site, double time, Index gain) const {
    int moment = 0;
    for (int stride = Books::most_moments / 2; stride > 0; stride /= 2) {
      if (state_.moments(moment + stride - 1).time < time) moment += stride;
    }
    Index const shard = (copy_.lattice.slot + site) % state_.gains.extent_int(1);
    Kokkos::atomic_add(&state_.gains(moment, shard), gain);
    if (copy_.tile.lattice == 0)
      Kokkos::atomic_add(&state_.bin_gains(moment, state_.probed.probe_from(site) - 1), gain);
  }

  TileCopy const& copy_;
  EventState const& state_;
  int footprint_;
  double* rings_at_;
  Index* rings_;
  ClockCells cells_;
};

}  // namespace yoke::tasep
