#include "founders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "yoke/io/checkpoint.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

void require_same_cell(io::Deck const& deck, neural::Shape const& now,
                       neural::Shape const& earlier) {
  auto const require = [&](bool same, char const* key, auto const& value) {
    if (!same) deck.refuse(key, fmt::format("{}, as in evolve.start", value));
  };
  require(now.cell == earlier.cell, "controller.cell",
          neural::cell_names.at(static_cast<int>(earlier.cell)));
  require(now.hidden == earlier.hidden, "controller.hidden", earlier.hidden);
  require(now.links() == earlier.links(), "controller.fan_in", earlier.fan_in);
}

Founders from_policy(io::Deck const& deck, io::Path const& path, neural::Shape const& shape) {
  neural::Policy policy = read_policy(path);
  require_same_cell(deck, shape, policy.shape);
  policy.genome.insert(policy.genome.end(), policy.body.begin(), policy.body.end());

  // As if from so many steps that the next generations hardly move them.
  constexpr double steps = 1e6;
  std::size_t const inputs = policy.mean.size();
  std::vector<double> totals(3 * inputs, steps);
  for (std::size_t i = 0; i < inputs; ++i) {
    double const mean = policy.mean[i];
    double const deviation = policy.scale[i] == 0 ? 1 : 1.0 / policy.scale[i];
    totals[inputs + i] *= mean;
    totals[2 * inputs + i] *= deviation * deviation + mean * mean;
  }
  if (policy.shape.outputs != shape.outputs) policy.genome.clear();
  return {{policy.genome}, totals, policy.mean, policy.scale};
}

// The rows of an earlier search's state that are genomes, best first.
std::vector<std::size_t> genome_rows(io::Hdf5Reader const& checkpoint, Config const& earlier) {
  if (earlier.algorithm == Algorithm::es || earlier.algorithm == Algorithm::cma) return {0};
  std::vector<std::size_t> rows(earlier.algorithm == Algorithm::ga ? earlier.population
                                                                   : earlier.archive.cells);
  std::iota(rows.begin(), rows.end(), 0);
  if (earlier.algorithm == Algorithm::ga) return rows;
  auto const fitness = checkpoint.read<double>("search_scalars");
  std::stable_sort(rows.begin(), rows.end(),
                   [&](auto a, auto b) { return fitness[a] > fitness[b]; });
  while (rows.size() > 1 && std::isinf(fitness[rows.back()])) rows.pop_back();
  return rows;
}

Founders from_checkpoint(io::Deck const& deck, io::Path const& path, neural::Shape const& shape) {
  io::verify_checkpoint(path);
  io::Hdf5Reader const checkpoint(path);
  io::Deck earlier_deck(checkpoint.text("deck"), path.string());
  earlier_deck.read_keys_only();
  earlier_deck.choice("workload", {}, {"evolve"}, {});
  Config const earlier = read_config(earlier_deck, 0);
  require_same_cell(deck, shape, {earlier.cell, 0, earlier.hidden, 0, earlier.fan_in});
  Founders founders = {{},
                       checkpoint.read<double>("search_totals"),
                       checkpoint.read<float>("search_mean"),
                       checkpoint.read<float>("search_scale")};
  for (std::size_t const row : genome_rows(checkpoint, earlier))
    founders.genomes.push_back(checkpoint.read_row("search_genomes", row));
  return founders;
}

Founders from_earlier_run(io::Deck const& deck, Config const& config, physics::Task const& task) {
  neural::Shape const shape = config.shape(task);
  io::Path const path = is_directory(config.start) ? config.start / "checkpoint.h5" : config.start;
  if (!exists(path))
    deck.refuse("evolve.start", "a policy that exists, or a folder with a checkpoint.h5");
  Founders founders = path.extension() == ".h5" ? from_checkpoint(deck, path, shape)
                                                : from_policy(deck, path, shape);
  int const genes = shape.genes() + task.body_genes();
  int const found = static_cast<int>(founders.genomes[0].size());
  if (static_cast<int>(founders.mean.size()) != shape.inputs ||
      (found != genes && found != shape.genes())) {
    deck.refuse(
        "evolve.start",
        fmt::format("from a task like this one, with {} observations, {} actions and {} body genes",
                    shape.inputs, shape.outputs, task.body_genes()));
  }
  for (auto& genome : founders.genomes) genome.resize(genes);
  return founders;
}

}  // namespace

Founders read_founders(io::Deck const& deck, Config const& config, physics::Task const& task) {
  physics::Labels const labels = task.labels();
  Founders founders;
  if (!config.start.empty()) {
    founders = from_earlier_run(deck, config, task);
  } else if (config.normalise) {
    founders.mean = labels.observation_mean;
    for (float const deviation : labels.observation_deviation)
      founders.scale.push_back(1 / deviation);
  }
  founders.settled = !labels.observation_mean.empty();
  return founders;
}

}  // namespace yoke::evolve
