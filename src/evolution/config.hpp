#pragma once

#include "yoke/evolution/config.hpp"
#include "yoke/evolution/evaluator.hpp"
#include "yoke/io/deck.hpp"

// The keys of a Config and a Schedule, for reading a deck and for io::Deck::check().
namespace yoke::evolution {

constexpr std::array<char const*, 7> algorithm_names = {"es",   "ga",       "cma",    "map_elites",
                                                        "pgpe", "full_cma", "cma_mae"};

inline char const* name_of(Algorithm algorithm) {
  return algorithm_names.at(static_cast<int>(algorithm));
}

// A Config's keys come in two parts, because a warm start changes a default of the second.
void declare_run(io::Deck& deck, Config& config);
void declare_method(io::Deck& deck, Config& config);
void declare(io::Deck& deck, Config& config);
void declare(io::Deck& deck, Schedule& schedule);

inline neural::Shape shape_of(Config const& config, TaskSpec const& task) {
  if (config.cell == neural::Cell::mlp)
    return neural::mlp_shape(task.observations, config.layers, task.actions);
  return {config.cell, task.observations, config.hidden, task.actions, config.fan_in};
}

inline bool has_archive(Config const& config) {
  return config.algorithm == Algorithm::map_elites || config.algorithm == Algorithm::cma_mae;
}

// Whether each rank makes and plays only its share of the individuals.
inline bool is_sharded(Config const& config) { return config.algorithm == Algorithm::pgpe; }

// That of full_cma, with its factor.
inline double covariance_bytes(double genes) { return 2 * genes * genes * sizeof(double); }

// Returns the policy with the genes of a search: those of its controller, and then of its body.
inline neural::Policy with_genes(neural::Policy policy, std::vector<float> const& genes) {
  auto const body = genes.begin() + policy.shape.genes();
  policy.genome.assign(genes.begin(), body);
  policy.body.assign(body, genes.end());
  return policy;
}

// Checks the config, also against the task, and fills in its initial statistics.
Config fit_to_task(Config const& given, TaskSpec const& task);

// Returns the number of the observation that the descriptor reads, from 0.
int observation_of(Descriptor const& descriptor, TaskSpec const& task);

}  // namespace yoke::evolution
