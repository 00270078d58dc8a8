#include "engines/creature_task.hpp"
#include "episode.hpp"
#include "yoke/engines/batched.hpp"

namespace yoke::engines {
namespace {

using namespace batched;

// A pack of one lane.
class SingleEpisode final : public physics::Episode {
 public:
  SingleEpisode(std::shared_ptr<Blueprint const> blueprint, RandomId const& id, physics::Mode mode,
                float const* genes, float terrain)
      : blueprint_(std::move(blueprint)) {
    start_episode(lane_, id, mode == physics::Mode::training, genes, terrain);
    advance();
  }

  void step(float const* action) {
    set_motors(lane_, action);
    advance();
  }

  void observe(float* observation) const override {
    std::copy_n(lane_.floats(engine_.observation).first, engine_.model.rays.size, observation);
  }

  [[nodiscard]] physics::Scenery scenery() const override {
    return scenery_of(engine_.model, lane_.parts(), lane_.terrain());
  }

  [[nodiscard]] std::vector<physics::Pose> poses() const override { return poses_of(lane_); }

 private:
  void advance() {
    step_physics(lane_);
    finish_step(lane_);
    auto const& state = episode_.state;
    reward = state.reward;
    steps = state.steps;
    ending = state.ending;
    end_condition = state.end_condition;
    double const* const terms = lane_.array(engine_.terms);
    if (!state.training) reward_terms.assign(terms, terms + engine_.model.terms);
  }

  std::shared_ptr<Blueprint const> blueprint_;
  Engine const& engine_ = blueprint_->engine;
  Footprint const& footprint_ = blueprint_->footprint;
  std::vector<float> hot_ = std::vector<float>(footprint_.hot_words);
  std::vector<float> cold_ = std::vector<float>(footprint_.cold_words);
  std::vector<char> own_ = std::vector<char>(footprint_.own_bytes);
  batched::Episode episode_ = {};
  Lane<1> lane_ = {engine_, episode_, hot_.data(), cold_.data(), own_.data()};
};

class BatchedTask final : public CreatureTask {
 public:
  explicit BatchedTask(std::shared_ptr<Blueprint const> blueprint)
      : CreatureTask(blueprint->arrays), blueprint_(std::move(blueprint)) {}

  void step(physics::Episode* const* episodes, float const* action, int count) const override {
    for (int i = 0; i < count; ++i)
      static_cast<SingleEpisode&>(*episodes[i]).step(action + i * actions());
  }

 private:
  [[nodiscard]] std::unique_ptr<physics::Episode> start_episode(RandomId const& id,
                                                                physics::Mode mode,
                                                                float const* genes,
                                                                float terrain) const override {
    return std::make_unique<SingleEpisode>(blueprint_, id, mode, genes, terrain);
  }

  std::shared_ptr<Blueprint const> blueprint_;
};

}  // namespace

std::unique_ptr<physics::Task> batched::task_of(std::shared_ptr<Blueprint const> blueprint) {
  return std::make_unique<BatchedTask>(std::move(blueprint));
}

std::unique_ptr<physics::Task> make_batched_task(model::Creature creature,
                                                 model::WorldSettings const& settings) {
  return task_of(std::make_shared<Blueprint>(std::move(creature), settings));
}

}  // namespace yoke::engines
