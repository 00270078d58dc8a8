#include "replay.hpp"

#include <cmath>

#include "yoke/core/error.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

using run::Json;

char const* const script =
#include "replay.js.inc"
    ;

// Millimetres and milliradians are finer than a pixel, and keep the page small.
double rounded(double value) { return std::round(1000 * value) / 1000; }

Json outline(std::vector<physics::Point> const& points) {
  Json corners = Json::array();
  for (auto const& [x, y] : points) corners.push_back({rounded(x), rounded(y)});
  return corners;
}

Json frame(physics::Episode const& episode) {
  Json poses = Json::array();
  for (auto const& [position, angle] : episode.poses()) {
    poses.push_back({rounded(position.x), rounded(position.y), rounded(angle)});
  }
  return {{"step", episode.steps}, {"reward", rounded(episode.reward)}, {"poses", poses}};
}

}  // namespace

void add_replay(run::Findings& findings, physics::Task const& task, neural::Policy const& policy,
                RandomId const& id, int steps) {
  auto const owned = task.start(id, physics::Mode::judging);
  physics::Episode* const episode = owned.get();
  physics::Scenery const scenery = episode->scenery();
  if (scenery.bodies.empty() || episode->ending == physics::Ending::broken) return;

  constexpr int max_frames = 5000;
  int const stride = (steps + max_frames - 1) / max_frames;
  Json frames = Json::array({frame(*episode)});
  neural::Controller controller(policy);
  std::vector<float> observation(task.observations());
  while (episode->ending == physics::Ending::none) {
    if (stop_signal() != 0) throw Interrupted();
    episode->observe(observation.data());
    task.step(&episode, controller.act(observation).data(), 1);
    bool const due = episode->steps % stride == 0 || episode->steps == steps;
    if (due && episode->ending != physics::Ending::broken) frames.push_back(frame(*episode));
  }

  Json bodies = Json::array();
  for (auto const& body : scenery.bodies) bodies.push_back(outline(body));
  findings.script = script;
  run::Json scene = {{"episode", id.item}, {"stepSeconds", scenery.step_seconds},
                     {"stride", stride},   {"ground", outline(scenery.ground)},
                     {"bodies", bodies},   {"frames", frames}};
  findings.scene = [scene = std::move(scene)] { return scene; };
}

}  // namespace yoke::evolve
