#pragma once

#include <functional>

#include "engines/batched/engine.hpp"
#include "yoke/evolution/vector_env.hpp"

// The kinds of VectorEnv, and what they share.
namespace yoke::evolution {

using SharedBlueprint = std::shared_ptr<engines::batched::Blueprint const>;

std::unique_ptr<VectorEnv> make_core_env(SharedBlueprint blueprint,
                                         model::Randomization const& ranges,
                                         VectorEnvSettings const& settings);

// Throws std::invalid_argument in the OpenMP build.
std::unique_ptr<VectorEnv> make_gpu_env(SharedBlueprint const& blueprint,
                                        model::Randomization const& ranges,
                                        VectorEnvSettings const& settings);

std::vector<RandomId> first_ids(int envs);
void reseed(std::vector<RandomId>& next_ids,
            std::vector<std::optional<std::uint64_t>> const& seeds);

// Calls work(i) for each i below `count`. An i keeps its thread from call to call, and so its
// cache.
void share_out(int count, int most_threads, std::function<void(int)> const& work);

}  // namespace yoke::evolution
