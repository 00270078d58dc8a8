#include "engines/creature_task.hpp"
#include "episode.hpp"
#include "yoke/engines/box2d.hpp"

namespace yoke::engines {
namespace {

using physics::Episode;
using physics::Mode;

// Box2D fills a global table when it makes its first contact. No two threads may do that at once.
void make_first_contact() {
  b2World world({0, 0});
  b2CircleShape circle;
  circle.m_radius = 1;
  b2BodyDef body;
  body.type = b2_dynamicBody;
  for (int i = 0; i < 2; ++i) world.CreateBody(&body)->CreateFixture(&circle, 1);
  world.Step(0, 0, 0);
}

class Box2dTask final : public CreatureTask {
 public:
  explicit Box2dTask(std::shared_ptr<model::ModelArrays const> arrays)
      : CreatureTask(*arrays), arrays_(std::move(arrays)) {
    make_first_contact();
  }

  void step(Episode* const* episodes, float const* action, int count) const override {
    for (int i = 0; i < count; ++i)
      static_cast<Box2dEpisode&>(*episodes[i]).step(action + i * actions());
  }

 private:
  [[nodiscard]] std::unique_ptr<Episode> start_episode(RandomId const& id, Mode mode,
                                                       float const* genes,
                                                       float terrain) const override {
    if (body_genes() == 0 && terrain == 1) return std::make_unique<Box2dEpisode>(arrays_, id, mode);
    model::Creature creature =
        body_genes() == 0 ? arrays_->creature : grown(arrays_->creature, genes);
    creature.terrain = eased(creature.terrain, terrain);
    return std::make_unique<Box2dEpisode>(
        std::make_shared<model::ModelArrays>(std::move(creature), arrays_->model.world), id, mode);
  }

  std::shared_ptr<model::ModelArrays const> arrays_;
};

}  // namespace

std::unique_ptr<physics::Task> make_box2d_task(model::Creature creature,
                                               model::WorldSettings const& settings) {
  return std::make_unique<Box2dTask>(
      std::make_shared<model::ModelArrays>(std::move(creature), io::Deck::check(settings)));
}

std::string box2d_description() {
#ifdef B2_THREAD_LOCAL_COUNTERS
  return YOKE_BOX2D_VERSION ", adapted (thread-local counters)";
#else
  return YOKE_BOX2D_VERSION ", stock (threads share its counters; see docs/building.md)";
#endif
}

}  // namespace yoke::engines
