#include <fmt/format.h>

#include <algorithm>

#include "core/threads.hpp"
#include "engines/randomized_task.hpp"
#include "env_lanes.hpp"
#include "transfer/memory_check.hpp"
#include "vector_envs.hpp"
#include "yoke/engines/box2d.hpp"

namespace yoke::evolution {
namespace {

using physics::Ending;

// It steps any task's episodes one by one.
class SteppedEnv final : public VectorEnv {
 public:
  SteppedEnv(std::shared_ptr<physics::Task const> task, double fall_penalty,
             VectorEnvSettings const& settings)
      : task_(std::move(task)),
        fall_penalty_(fall_penalty),
        threads_(settings.threads),
        episodes_(settings.envs),
        next_ids_(first_ids(settings.envs)) {}

  void seed(std::vector<std::optional<std::uint64_t>> const& seeds) override {
    reseed(next_ids_, seeds);
  }

  void reset(bool const* mask, float* observations) override {
    share_out(static_cast<int>(episodes_.size()), threads_, [&](int env) {
      if (mask == nullptr || mask[env]) start(env);
      observe(env, observations);
    });
  }

  void step(float const* actions, bool restarts, StepArrays const& results) override {
    share_out(static_cast<int>(episodes_.size()), threads_, [&](int env) {
      double reward = 0;
      if (physics::Episode* const episode = episodes_[env].get(); episode->ending == Ending::none) {
        double const before = episode->reward;
        task_->step(&episode, actions + std::size_t{1} * env * task_->actions(), 1);
        reward = episode->ending == Ending::broken ? -fall_penalty_ : episode->reward - before;
      } else if (restarts) {
        start(env);
      }
      observe(env, results.observations);
      write_result(results, env, reward, episodes_[env]->ending, episodes_[env]->end_condition);
    });
  }

  [[nodiscard]] Film snapshot(int env) const override {
    physics::Episode const& episode = *episodes_.at(env);
    return {episode.scenery(), {{episode.steps, 0, episode.poses()}}};
  }

 private:
  void start(int env) {
    episodes_[env] = task_->start(next_ids_[env], physics::Mode::training);
    ++next_ids_[env].item;
  }

  void observe(int env, float* observations) const {
    float* const row = observations + std::size_t{1} * env * task_->observations();
    episodes_[env]->observe(row);
    if (episodes_[env]->ending == Ending::broken) std::fill_n(row, task_->observations(), 0.0F);
  }

  std::shared_ptr<physics::Task const> task_;
  double fall_penalty_;
  int threads_;
  std::vector<std::unique_ptr<physics::Episode>> episodes_;
  std::vector<RandomId> next_ids_;
};

// Training episodes are the cheaper, since they sum no single terms. This makes them the real task.
void remove_shaping(model::Creature& creature, model::WorldSettings& world) {
  for (model::RewardTerm& term : creature.rewards) term.training_factor = 1;
  world.training_fall_penalty = static_cast<float>(creature.fall_penalty);
  world.stall_steps = 0;
}

void fix_body(model::Creature& creature, std::vector<float> const& genes, std::size_t wanted) {
  if (!genes.empty() && genes.size() != wanted)
    throw std::invalid_argument(
        fmt::format("the creature has {} body genes, and not {}", wanted, genes.size()));
  if (!std::all_of(genes.begin(), genes.end(), [](float gene) { return std::isfinite(gene); }))
    throw std::invalid_argument("body genes must be finite");
  if (wanted == 0) return;
  creature = grown(creature, genes.empty() ? nullptr : genes.data());
  for (model::Body& body : creature.bodies) body.grow_x = body.grow_y = {};
}

}  // namespace

std::vector<RandomId> first_ids(int envs) {
  std::vector<RandomId> ids(envs);
  for (int env = 0; env < envs; ++env) ids[env] = VectorEnv::episode_id(env, 0);
  return ids;
}

void reseed(std::vector<RandomId>& next_ids,
            std::vector<std::optional<std::uint64_t>> const& seeds) {
  if (seeds.size() != next_ids.size())
    throw std::invalid_argument(
        fmt::format("there are {} seeds for {} environments", seeds.size(), next_ids.size()));
  for (std::size_t env = 0; env < seeds.size(); ++env) {
    if (auto const& seed = seeds[env]) next_ids[env] = VectorEnv::episode_id(*seed, 0);
  }
}

void share_out(int count, int most_threads, std::function<void(int)> const& work) {
  auto const take_share = [&](int thread, int threads) {
    if (most_threads > 0) threads = std::min(threads, most_threads);
    for (int i = count * std::int64_t{thread} / threads;
         thread < threads && i < count * std::int64_t{thread + 1} / threads; ++i)
      work(i);
  };
  count == 1 || most_threads == 1 ? take_share(0, 1) : on_host_threads(take_share);
}

std::unique_ptr<VectorEnv> make_vector_env(model::Creature creature, model::WorldSettings world,
                                           model::Randomization const& ranges,
                                           VectorEnvSettings const& settings) {
  bool const is_batched = settings.engine == VectorEnvSettings::Engine::batched;
  if (settings.envs < 1 || settings.envs > VectorEnvSettings::most_envs || settings.threads < 0) {
    throw std::invalid_argument(fmt::format("it takes 1 to {} environments, and 0 or more threads",
                                            VectorEnvSettings::most_envs));
  }
  if (settings.on_gpu && !is_batched)
    throw std::invalid_argument("only the batched engine runs on a GPU");
  physics::Labels const labels = labels_of(creature);
  remove_shaping(creature, world);
  fix_body(creature, settings.body_genes, labels.body_genes.size());
  std::unique_ptr<VectorEnv> env;
  if (is_batched) {
    auto const blueprint = std::make_shared<engines::batched::Blueprint const>(creature, world);
    env = settings.on_gpu ? make_gpu_env(blueprint, ranges, settings)
                          : make_core_env(blueprint, ranges, settings);
  } else {
    constexpr double world_bytes = 200e3;
    transfer::require_host_bytes(world_bytes * settings.envs, "so many of Box2D's worlds");
    env = std::make_unique<SteppedEnv>(
        engines::randomized(engines::make_box2d_task(creature, world), ranges),
        creature.fall_penalty, settings);
  }
  env->labels = labels;
  env->endings = {"running", "time", "off_terrain", "broken"};
  env->endings.insert(env->endings.end(), labels.end_conditions.begin(),
                      labels.end_conditions.end());
  return env;
}

}  // namespace yoke::evolution
