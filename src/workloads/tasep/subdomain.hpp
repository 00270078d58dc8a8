#pragma once

#include "tiles.hpp"
#include "yoke/run/ranks.hpp"

namespace yoke::tasep {

// The most ranks that a batch keeps busy.
std::int64_t most_ranks(Layout const& whole);

// A rank's run of strands. It owns what its tiles own, and also holds their outer halos.
struct Subdomain {
  Subdomain(Model const& model, Tiling const& wish, run::Ranks const& ranks);  // An exchange.

  [[nodiscard]] run::Share owned() const { return {tiles.first, tiles.last}; }
  [[nodiscard]] run::Share held() const {
    return {layout.first_held, layout.first_held + layout.held};
  }

  Layout layout;
  Tiles tiles;
  int lent_left = 0;  // Strands that are the halo of the previous rank, and of the next.
  int lent_right = 0;
};

}  // namespace yoke::tasep
