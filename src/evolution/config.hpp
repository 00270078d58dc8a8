#pragma once

#include "yoke/evolution/config.hpp"
#include "yoke/evolution/evaluator.hpp"
#include "yoke/io/deck.hpp"

// The keys of a Config and a Schedule, for reading a deck and for io::Deck::check().
namespace yoke::evolution {

// A Config's keys come in two parts, because a warm start changes a default of the second.
void declare_run(io::Deck& deck, Config& config);
void declare_method(io::Deck& deck, Config& config);
void declare(io::Deck& deck, Config& config);
void declare(io::Deck& deck, Schedule& schedule);

inline neural::Shape shape_of(Config const& config, TaskSpec const& task) {
  return {config.cell, task.observations, config.hidden, task.actions, config.fan_in};
}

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
