#include "migration.hpp"

#include <algorithm>

#include "arrays.hpp"

namespace yoke::life {
namespace {

// Of the living, the `most` with the highest merit; of equals, the lowest slots.
template <class Merit>
std::vector<int> foremost(World& world, std::size_t most, Merit const& merit) {
  world.take_snapshot();
  auto const creatures = read_slots(world);
  std::vector<int> slots = living_slots(creatures);
  std::stable_sort(slots.begin(), slots.end(), [&](int one, int other) {
    return merit(creatures[one]) > merit(creatures[other]);
  });
  slots.resize(std::min(most, slots.size()));
  return slots;
}

}  // namespace

std::vector<Genome> emigrants(World& world, int most) {
  std::vector<Genome> genomes;
  for (int const slot : foremost(world, most, [](Creature const& one) { return one.meals; }))
    genomes.push_back(world.genome(slot));
  return genomes;
}

void take_in(World& world, std::vector<Genome> const& genomes) {
  auto const slots =
      foremost(world, genomes.size(), [](Creature const& one) { return -one.energy; });
  for (std::size_t i = 0; i < slots.size(); ++i) world.set_genome(slots[i], genomes[i]);
}

}  // namespace yoke::life
