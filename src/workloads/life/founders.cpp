#include <algorithm>
#include <cmath>
#include <cstring>

#include "island.hpp"

namespace yoke::life {
namespace {

template <class Record, class Change>
void change_record(int* words, std::size_t index, Change const& change) {
  Record record;
  int* const place = words + index * sizeof(Record) / sizeof(int);
  std::memcpy(static_cast<void*>(&record), place, sizeof record);
  change(record);
  std::memcpy(place, &record, sizeof record);
}

// Gives one slot of a snapshot's part to a founder.
void install(Model const& model, Heritage const& founder, int slot, Part part, int* words) {
  auto const radius =
      static_cast<int>(std::round(founder.radius_share * std::round(model.creature_radius * unit)));
  int const neurons = static_cast<int>(founder.genome.size()) / model.fan_in;
  if (part == Part::bodies) {
    change_record<Body>(words, model.particles + slot, [&](Body& body) {
      int const far = static_cast<int>(model.size * unit) - radius - 1;
      body.radius = radius;
      if (model.periodic) return;
      body.x = std::clamp(body.x, radius, far);
      body.y = std::clamp(body.y, radius, far);
    });
  } else if (part == Part::creatures) {
    change_record<Creature>(words, slot, [&](Creature& creature) {
      creature.radius = radius;
      creature.neurons = neurons;
      creature.links = static_cast<int>(std::count_if(founder.genome.begin(), founder.genome.end(),
                                                      [](auto link) { return link.weight != 0; }));
    });
  } else if (part == Part::links) {
    int const room = link_room(model);
    int* const row = words + std::size_t{1} * slot * model.most_neurons * room;
    std::fill_n(row, model.most_neurons * room, 0);
    for (int neuron = 0; neuron < neurons; ++neuron) {
      std::memcpy(row + neuron * room, &founder.genome[neuron * model.fan_in],
                  model.fan_in * sizeof(neural::Link));
    }
  }
}

}  // namespace

// One restore() is far quicker on a GPU than a set_genome() for each founder.
std::unique_ptr<World> found_world(Config const& config) {
  Model const& model = config.model;
  auto world = make_world(model);
  if (!config.founders) return world;
  world->take_snapshot();
  world->restore(0, world->census(), [&](Part part, int* words, std::size_t /*count*/) {
    // In a host build the bodies' snapshot is `words` itself, so the copies may coincide.
    world->read_snapshot(part, [next = words](int const* values, std::size_t count) mutable {
      std::memmove(next, values, count * sizeof(int));
      next += count;
    });
    for (int slot = 0; slot < model.creatures; ++slot)
      install(model, (*config.founders)[config.first_founder + slot], slot, part, words);
  });
  return world;
}

}  // namespace yoke::life
