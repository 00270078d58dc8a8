#include "replay.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "yoke/core/error.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

using run::Json;

// Millimetres and milliradians are finer than a pixel, and keep the page small.
double rounded(double value) { return std::round(1000 * value) / 1000; }

Json outline(std::vector<physics::Point> const& points) {
  Json corners = Json::array();
  for (auto const& [x, y] : points) corners.push_back({rounded(x), rounded(y)});
  return corners;
}

Json outlines(std::vector<std::vector<physics::Point>> const& shapes) {
  Json all = Json::array();
  for (auto const& shape : shapes) all.push_back(outline(shape));
  return all;
}

Json frame(physics::Episode const& episode) {
  Json poses = Json::array();
  for (auto const& [position, angle] : episode.poses()) {
    poses.push_back({rounded(position.x), rounded(position.y), rounded(angle)});
  }
  return {{"step", episode.steps}, {"reward", rounded(episode.reward)}, {"poses", poses}};
}

// Up to `steps` steps, in up to `frames` frames after the first. Empty if there is nothing to draw.
Json film(physics::Task const& task, neural::Policy const& policy, RandomId const& id, int steps,
          int frames) {
  auto const mode =
      id.purpose == Purpose::training_episode ? physics::Mode::training : physics::Mode::judging;
  auto const owned = task.start_shaped(id, mode, policy.body.data());
  physics::Episode* const episode = owned.get();
  physics::Scenery const scenery = episode->scenery();
  if (scenery.bodies.empty() || episode->ending == physics::Ending::broken) return Json::object();

  int const stride = std::max(math::divide_up(steps, frames), 1);
  Json shots = Json::array({frame(*episode)});
  neural::Controller controller(policy);
  std::vector<float> observation(task.observations());
  while (episode->ending == physics::Ending::none && episode->steps < steps) {
    if (stop_signal() != 0) throw Interrupted();
    episode->observe(observation.data());
    task.step(&episode, controller.act(observation).data(), 1);
    bool const due = episode->steps % stride == 0 || episode->ending != physics::Ending::none;
    if (due && episode->ending != physics::Ending::broken) shots.push_back(frame(*episode));
  }
  return {{"episode", id.item},
          {"stepSeconds", scenery.step_seconds},
          {"stride", stride},
          {"ground", outline(scenery.ground)},
          {"obstacles", outlines(scenery.obstacles)},
          {"bodies", outlines(scenery.bodies)},
          {"frames", shots}};
}

// The report shows a typical episode, not a lucky one.
std::uint32_t median_episode(std::vector<Outcome> const& outcomes) {
  std::vector<std::uint32_t> order(outcomes.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return outcomes[a].reward < outcomes[b].reward; });
  return order[order.size() / 2];
}

Json map_axis(NamedDescriptor const& descriptor) {
  std::vector<double> edges(descriptor.cells + 1);
  for (int i = 0; i <= descriptor.cells; ++i)
    edges[i] = descriptor.low + (descriptor.high - descriptor.low) * i / descriptor.cells;
  return {{"name", descriptor.name}, {"edges", edges}};
}

neural::Policy elite_policy(Setup const& setup, Elites const& elites, std::size_t cell) {
  auto const genome = elites.genomes.begin() + static_cast<std::ptrdiff_t>(cell * setup.genes());
  auto const body = genome + setup.shape().genes();
  neural::Policy policy = {setup.shape(), {genome, body}, elites.mean, elites.scale};
  policy.body.assign(body, genome + setup.genes());
  return policy;
}

// A map over the first two descriptors, with the best elite along any others.
Json archive_scene(Setup const& setup, Verdict const& verdict, int bodies) {
  auto const& descriptors = setup.config.descriptors;
  NamedDescriptor const& x = descriptors[0];
  NamedDescriptor const y = descriptors.size() > 1 ? descriptors[1] : NamedDescriptor();
  auto const& fitness = verdict.elites.fitness;
  int const depth = setup.config.archive.cells / (x.cells * y.cells);
  Json values = Json::array();
  std::vector<std::pair<std::size_t, std::size_t>> filled;  // A place on the map, and its cell.
  for (int row = 0; row < y.cells; ++row) {
    for (int column = 0; column < x.cells; ++column) {
      auto const first = fitness.begin() + (column * y.cells + row) * depth;
      auto const best = std::max_element(first, first + depth);
      if (std::isfinite(*best)) filled.emplace_back(values.size(), best - fitness.begin());
      values.push_back(std::isfinite(*best) ? Json(rounded(*best)) : Json());
    }
  }

  constexpr int most_poses = 1280;  // Films times bodies: about 6 MB of page.
  constexpr int film_steps = 400;
  std::size_t const count =
      std::min<std::size_t>(filled.size(), bodies == 0 ? 0 : most_poses / bodies);
  Json scene = {
      {"x", map_axis(x)}, {"y", map_axis(y)}, {"values", values}, {"films", Json::array()}};
  for (std::size_t i = 0; i < count; ++i) {
    auto const [place, cell] = filled[i * filled.size() / count];
    Json one = film(setup.task(), elite_policy(setup, verdict.elites, cell),
                    {verdict.seed, Purpose::training_episode}, film_steps, film_steps / 2);
    if (one.empty()) continue;
    for (char const* const shared : {"ground", "obstacles"}) {
      scene[shared] = one[shared];
      one.erase(shared);
    }
    one["place"] = place;
    scene["films"].push_back(std::move(one));
  }
  return scene;
}

}  // namespace

Json replay_scene(Setup const& setup, Verdict const& verdict) {
  constexpr int most_frames = 5000;
  std::uint32_t const shown = median_episode(verdict.outcomes);
  Json scene = film(setup.task(), verdict.champion, {verdict.seed, Purpose::test_episode, 0, shown},
                    verdict.outcomes[shown].steps, most_frames);
  int const bodies = scene.empty() ? 0 : static_cast<int>(scene["bodies"].size());
  if (!verdict.elites.fitness.empty()) scene["archive"] = archive_scene(setup, verdict, bodies);
  return scene;
}

char const* replay_script() {
  return
#include "replay.js.inc"
      ;
}

}  // namespace yoke::evolve
