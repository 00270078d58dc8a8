#pragma once

#include "config.hpp"

namespace yoke::life {

// An earlier run's checkpoint, of which only the deck has been read.
struct EarlierRun {
  // Takes a run's folder or its checkpoint. Throws InputError unless it is one of `life`.
  explicit EarlierRun(io::Path const& given);

  // Returns `count` of its living creatures, evenly spread over its islands and slots, or all of
  // them in turn. Where all have died, the last occupants of the slots stand in. Genomes are padded
  // to `fan_in`.
  [[nodiscard]] std::vector<Heritage> sample(std::int64_t count, int fan_in) const;

  io::Path checkpoint;
  Model model;
  int islands = 1;
};

}  // namespace yoke::life
