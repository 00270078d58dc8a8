#include <algorithm>
#include <cmath>
#include <numeric>

#include "results.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

using namespace evolution;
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

// Asks for up to `steps` steps, in up to `frames` frames after the first.
Trial filmed(int genome, RandomId const& id, int steps, int frames) {
  return {genome, id, false, std::max(steps, 1), std::max(math::divide_up(steps, frames), 1)};
}

// It is empty if there is nothing to draw.
Json film_of(Trial const& trial, Outcome const& outcome) {
  if (!outcome.film) return Json::object();
  Json frames = Json::array();
  for (Film::Frame const& frame : outcome.film->frames) {
    Json poses = Json::array();
    for (auto const& [position, angle] : frame.poses)
      poses.push_back({rounded(position.x), rounded(position.y), rounded(angle)});
    frames.push_back({{"step", frame.step}, {"reward", rounded(frame.reward)}, {"poses", poses}});
  }
  physics::Scenery const& scenery = outcome.film->scenery;
  return {{"episode", trial.id.item},
          {"stepSeconds", scenery.step_seconds},
          {"stride", trial.film_stride},
          {"ground", outline(scenery.ground)},
          {"obstacles", outlines(scenery.obstacles)},
          {"bodies", outlines(scenery.bodies)},
          {"frames", frames}};
}

// The report shows a typical episode, not a lucky one.
std::uint32_t median_episode(std::vector<Outcome> const& outcomes) {
  std::vector<std::uint32_t> order(outcomes.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return outcomes[a].reward < outcomes[b].reward; });
  return order[order.size() / 2];
}

Json map_axis(Descriptor const& descriptor) {
  std::vector<double> edges(descriptor.cells + 1);
  for (int i = 0; i <= descriptor.cells; ++i)
    edges[i] = descriptor.low + (descriptor.high - descriptor.low) * i / descriptor.cells;
  return {{"name", descriptor.name}, {"edges", edges}};
}

neural::Policy elite_policy(Setup const& setup, Elites const& elites, std::size_t cell) {
  auto const genome = elites.genomes.begin() + static_cast<std::ptrdiff_t>(cell * setup.genes());
  return with_genes({setup.shape(), {}, elites.mean, elites.scale},
                    {genome, genome + setup.genes()});
}

// A map over the first two descriptors, with the best elite along any others.
Json archive_scene(Setup const& setup, Evaluator& evaluator, RunResult const& result, int bodies) {
  auto const& descriptors = setup.config.descriptors;
  Descriptor const& x = descriptors[0];
  Descriptor const y = descriptors.size() > 1 ? descriptors[1] : Descriptor{"", "", false, 0, 1, 1};
  auto const& fitness = result.elites.fitness;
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
  if (count == 0) return scene;
  Genomes shown;
  std::vector<Trial> trials;
  for (std::size_t i = 0; i < count; ++i) {
    shown.policies.push_back(
        elite_policy(setup, result.elites, filled[i * filled.size() / count].second));
    trials.push_back(filmed(static_cast<int>(i), {result.seed, Purpose::training_episode},
                            film_steps, film_steps / 2));
  }
  auto const outcomes = evaluator.evaluate(shown, trials);
  for (std::size_t i = 0; i < count; ++i) {
    Json one = film_of(trials[i], outcomes[i]);
    if (one.empty()) continue;
    for (char const* const shared : {"ground", "obstacles"}) {
      scene[shared] = one[shared];
      one.erase(shared);
    }
    one["place"] = filled[i * filled.size() / count].first;
    scene["films"].push_back(std::move(one));
  }
  return scene;
}

}  // namespace

Json replay_scene(Setup const& setup, RunResult const& result) {
  constexpr int most_frames = 5000;
  std::uint32_t const shown = median_episode(result.test);
  Trial const trial = filmed(0, {result.seed, Purpose::test_episode, 0, shown},
                             result.test[shown].steps, most_frames);
  auto const evaluator = make_evaluator(setup.task, setup.schedule);
  Json scene = film_of(trial, evaluator->evaluate({{result.champion}}, {trial})[0]);
  int const bodies = scene.empty() ? 0 : static_cast<int>(scene["bodies"].size());
  if (!result.elites.fitness.empty())
    scene["archive"] = archive_scene(setup, *evaluator, result, bodies);
  return scene;
}

}  // namespace yoke::evolve
