#pragma once

#include "workloads/life/records.hpp"
#include "yoke/workloads/life.hpp"

namespace yoke::life {

// A world's state on the host, to look at or to set a scene in.
struct Snapshot {
  explicit Snapshot(World& world) : step(world.step()), census(world.census()) {
    world.take_snapshot();
    bodies = recast<Body>(read(world, Part::bodies));
    creatures = recast<Creature>(read(world, Part::creatures));
    links = read(world, Part::links);
    values = read(world, Part::values);
  }

  static std::vector<int> read(World& world, Part part) {
    std::vector<int> words;
    world.read_snapshot(part, [&](int const* piece, std::size_t count) {
      words.insert(words.end(), piece, piece + count);
    });
    return words;
  }

  [[nodiscard]] std::array<std::vector<int>, 4> parts() const {
    return {recast<int>(bodies), recast<int>(creatures), links, values};
  }

  void put_into(World& world) const {
    world.restore(step, census, [all = parts()](Part part, int* words, std::size_t count) {
      std::copy_n(all.at(static_cast<int>(part)).begin(), count, words);
    });
  }

  int step;
  Census census;
  std::vector<Body> bodies;
  std::vector<Creature> creatures;
  std::vector<int> links, values;
};

}  // namespace yoke::life
