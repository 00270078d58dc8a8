#include "start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/checkpoint.hpp"
#include "records.hpp"

namespace yoke::life {
namespace {

// Calls use(reader) on the part of a checkpoint that holds the island.
template <class Use>
auto in_island(io::Hdf5Reader const& file, int islands, int island, Use const& use) {
  return islands > 1 ? use(io::Hdf5Reader(file, group_of(island))) : use(file);
}

struct Donor {
  int island, slot;
  Creature creature;
};

std::vector<Donor> donors_in(io::Hdf5Reader const& file, int islands) {
  std::vector<Donor> donors;
  for (int island = 0; island < islands; ++island) {
    auto const slots = recast<Creature>(in_island(file, islands, island, [](auto const& group) {
      return group.template read<int>("creatures");
    }));
    for (int slot = 0; slot < static_cast<int>(slots.size()); ++slot) {
      if (slots[slot].neurons > 0) donors.push_back({island, slot, slots[slot]});
    }
  }
  auto const dead = std::stable_partition(donors.begin(), donors.end(),
                                          [](Donor const& one) { return one.creature.alive(); });
  if (dead != donors.begin()) donors.erase(dead, donors.end());
  return donors;
}

}  // namespace

EarlierRun::EarlierRun(io::Path const& given)
    : checkpoint(is_directory(given) ? given / "checkpoint.h5" : given) {
  if (!exists(checkpoint) || !io::is_checkpoint(checkpoint))
    throw SettingError("life.start", "the folder of an earlier run, or its checkpoint.h5");
  io::verify_checkpoint(checkpoint);
  io::Deck stored(io::Hdf5Reader(checkpoint).text("deck"), checkpoint.string());
  stored.read_keys_only();
  stored.choice("workload", {}, {"life"}, {});
  declare(stored, model);
  islands = stored.count("life.islands", 1, {1, INT32_MAX}, {});
}

std::vector<Heritage> EarlierRun::sample(std::int64_t count, int fan_in) const {
  io::Hdf5Reader const file(checkpoint);
  std::vector<Donor> const donors = donors_in(file, islands);
  if (donors.empty()) throw SettingError("life.start", "a run that had creatures");
  int const room = link_room(model);
  std::vector<Heritage> chosen;
  Genome links;
  for (std::int64_t i = 0, loaded = -1; i < count; ++i) {
    auto const& [island, slot, creature] = donors[i * donors.size() / count];
    if (std::exchange(loaded, island) != island) {
      links = recast<neural::Link>(in_island(file, islands, island, [](auto const& group) {
        return group.template read<int>("links");
      }));
    }
    Genome genome(creature.neurons * fan_in);
    for (int neuron = 0; neuron < creature.neurons; ++neuron) {
      std::copy_n(&links.at((std::size_t{1} * slot * model.most_neurons + neuron) * room),
                  model.fan_in, &genome[neuron * fan_in]);
    }
    chosen.push_back(
        {std::move(genome), creature.radius / std::round(model.creature_radius * unit)});
  }
  return chosen;
}

}  // namespace yoke::life
