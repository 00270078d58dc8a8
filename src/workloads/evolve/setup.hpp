#pragma once

#include "config.hpp"
#include "founders.hpp"
#include "source.hpp"

namespace yoke::evolve {

// All that decides a run. The config's schedule holds no automatic choice.
struct Setup {
  Config config;
  Source source;
  Founders founders;

  [[nodiscard]] physics::Task const& task() const { return *source.task; }
  [[nodiscard]] neural::Shape shape() const { return config.shape(task()); }
  [[nodiscard]] int genes() const { return shape().genes() + task().body_genes(); }
};

// Joins what the deck has given. It refuses what does not fit together.
Setup make_setup(io::Deck const& deck, Config config, Source source);

// The most episodes that one rollout plays.
int longest_rollout(Setup const& setup);

}  // namespace yoke::evolve
