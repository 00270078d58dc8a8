#pragma once

#include <optional>

#include "yoke/evolution/evaluator.hpp"
#include "yoke/model/creature.hpp"

// Many episodes of a creature, stepped together by the caller's own actions.
namespace yoke::evolution {

struct VectorEnvSettings {
  static constexpr int most_envs = 1 << 22;

  enum class Engine { box2d, batched };

  int envs = 1;
  Engine engine = Engine::batched;
  // Needs the CUDA build and the batched engine. All but reset() and step() then need Kokkos's
  // thread.
  bool on_gpu = false;
  int threads = 0;  // The most of the host's threads to use; 0: all. Changes no result.
  std::vector<float> body_genes = {};  // Empty, or one for each of the creature's.
};

// Each array has a row for each environment, and lies where the environments run.
struct StepArrays {
  float* observations = nullptr;
  float* rewards = nullptr;
  bool* terminated = nullptr;
  bool* truncated = nullptr;  // By the step limit alone.
  int* endings = nullptr;     // Indices into VectorEnv::endings.
};

// The episodes are the real task, with none of training's shaping. One that breaks is terminated,
// with observations of 0 and the cost of a fall. All calls wait for their results.
class VectorEnv {
 public:
  virtual ~VectorEnv() = default;

  // Returns the id of the episode that an environment plays after so many since it was seeded. It
  // is never one that a run validates or tests on.
  static RandomId episode_id(std::uint64_t seed, std::uint32_t earlier) {
    return {seed, Purpose::test_episode, 1, earlier};
  }

  // Takes a seed or nothing for each environment, for its next reset. At first, each has its index.
  virtual void seed(std::vector<std::optional<std::uint64_t>> const& seeds) = 0;

  // Starts the next episode where the mask is true, or everywhere if it is null, as it must be the
  // first time. Writes the observations of all environments.
  virtual void reset(bool const* mask, float* observations) = 0;

  // Steps by a row of actions for each environment. One whose episode had ended ignores its row,
  // earns 0, and starts its next episode if `restarts`. It needs an earlier reset().
  virtual void step(float const* actions, bool restarts, StepArrays const& results) = 0;

  // Returns an environment's scenery, and its poses as one frame. It needs an earlier reset().
  [[nodiscard]] virtual Film snapshot(int env) const = 0;

  physics::Labels labels;
  std::vector<std::string> endings;  // "running", "time", "off_terrain", "broken", and each end.
  int gpu = -1;                      // CUDA's number of the device, or -1 on the host.
};

// The creature must be one that model::read_creature() would accept. Throws std::invalid_argument
// if the settings are impossible, or need more memory than is free.
std::unique_ptr<VectorEnv> make_vector_env(model::Creature creature, model::WorldSettings world,
                                           model::Randomization const& ranges,
                                           VectorEnvSettings const& settings);

}  // namespace yoke::evolution
