#pragma once

#include "yoke/evolution/evaluator.hpp"
#include "yoke/run/ranks.hpp"

namespace yoke::run {

// Returns an evaluator that shares each call's trials among the ranks, and gives every rank all
// outcomes, without their films. All ranks must make the same calls, with the same genomes, inside
// Ranks::together().
std::shared_ptr<evolution::Evaluator> distributed(std::shared_ptr<evolution::Evaluator> local,
                                                  Ranks const& ranks);

}  // namespace yoke::run
