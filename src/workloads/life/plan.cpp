#include <fmt/format.h>

#include "island.hpp"
#include "results.hpp"

namespace yoke::life {
namespace {

// Estimates one world's device memory, including its snapshot.
double device_bytes(Model const& model) {
  constexpr double body = 84;
  double const brain = 2.0 * model.most_neurons * (4 * link_room(model) + 2);
  return body * model.particles + (body + 320 + brain) * model.pool;
}

}  // namespace

run::Plan plan(io::Deck& deck, std::uint64_t seed) {
  Config const config = read_config(deck, seed);
  Model const& model = config.model;
  // This covers the history, frames and lineage, a checkpoint's copy of each, and the ring buffers.
  double const host =
      400.0 * config.steps / config.history_every + 1e5 * config.frames + 400.0 * model.pool + 1e7;
  double const worlds = config.islands * device_bytes(model);
  // An island's arrays reach the file as an in-memory image, which HDF5 and the sender each copy.
  double const images = config.islands > 1 ? 2 * device_bytes(model) : 0;
  run::Plan plan = {config.islands * host + images,
                    worlds + device_bytes(arena_for(model)),
                    "life.particles, life.creatures, life.pool, life.neurons, life.islands, or "
                    "life.steps for each life.history_every",
                    {}};
  plan.sharing = {config.islands, fmt::format("life.islands is {}", config.islands),
                  config.islands * host, worlds};
  plan.start_with([config](run::Ranks const& ranks) -> std::unique_ptr<run::Workload> {
    if (config.islands > 1) return make_archipelago(config, ranks);
    return std::make_unique<Island>(config);
  });
  return plan;
}

}  // namespace yoke::life
