#pragma once

#include "event_tile.hpp"

namespace yoke::tasep {

// An event is a hop, timed by the recursion of layout.hpp from the sweep's own random numbers. It
// waits for its particle to arrive, and for the particle ahead to clear the way.
class Hops {
 public:
  static constexpr Purpose purpose = Purpose::hop;
  static constexpr int bytes(int /*room*/) { return 0; }

  YOKE_INLINE Hops(TileCopy const& copy, char* /*scratch*/, int /*room*/)
      : copy_(copy), footprint_(copy.lattice.footprint) {}

  [[nodiscard]] YOKE_INLINE int events() const { return copy_.tile.bonds; }
  YOKE_INLINE void load(int /*node*/) const {}
  YOKE_INLINE void store(int /*node*/) const {}

  [[nodiscard]] YOKE_INLINE int first_tokens(int node) const {
    bool const frozen = !copy_.wraps && !copy_.has_exit && node + footprint_ + 1 >= events();
    bool const cleared = !frozen && copy_.is_free(node + 1, node + footprint_);
    return lasting_tokens(node) | (copy_.occupied[node] != 0 ? TileCopy::from_behind : 0) |
           (cleared ? TileCopy::from_ahead : 0);
  }

  [[nodiscard]] YOKE_INLINE DrawId draw_id(int node) const {
    auto const bond = static_cast<std::uint32_t>(copy_.bond(node));
    std::uint32_t const cell = footprint_ == 1 ? bond / 2 : bond / (footprint_ + 1);
    return {copy_.counts[node] * (footprint_ + 1) + bond,
            copy_.lattice.strand + cell / strand_cells, cell % strand_cells};
  }

  // Returns false, having changed nothing, if the event is past the end.
  [[nodiscard]] YOKE_INLINE bool take(int node, Draw const& drawn, EventQueue const& ready) const {
    int const beyond = copy_.wrapped(node + footprint_ + 1);
    double const cleared = copy_.arrived[beyond < events() ? beyond : events()];
    double const arrived = copy_.arrived[node];
    double const time =
        (arrived > cleared ? arrived : cleared) + drawn.wait * copy_.pace(copy_.bond(node));
    if (time > copy_.state.end_time) return false;
    copy_.hop(node, time);
    copy_.tokens[node] = lasting_tokens(node);
    if (int const next = copy_.wrapped(node + 1); next < events())
      copy_.give(next, TileCopy::from_behind, ready);
    if (int const follower = copy_.wrapped(node - footprint_); follower >= 0)
      copy_.give(follower, TileCopy::from_ahead, ready);
    return true;
  }

 private:
  // The entry always has a particle, and nothing is ever in the way near the exit.
  [[nodiscard]] YOKE_INLINE int lasting_tokens(int node) const {
    return (copy_.tile.first + node == 0 ? TileCopy::from_behind : 0) |
           (copy_.has_exit && node + footprint_ >= events() ? TileCopy::from_ahead : 0);
  }

  TileCopy const& copy_;
  int footprint_;
};

}  // namespace yoke::tasep
