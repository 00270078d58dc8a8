// The films of a report.

#include <algorithm>
#include <cmath>

#include "film.hpp"
#include "results.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

using namespace evolution;
using run::Json;

constexpr int most_frames = 2000;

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
    if (!outcomes[i].film) continue;
    Json one = film_json(*outcomes[i].film);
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

Json final_scene(Setup const& setup, RunResult const& result) {
  auto const evaluator = make_evaluator(setup.task, setup.schedule);
  Ranking const ranking(result.test);
  Json scene = {{"episodes", Json::array()}};
  int bodies = 0;
  for (auto const& [name, number] :
       {std::pair("best", ranking.best), {"median", ranking.median}, {"worst", ranking.worst}}) {
    Outcome const& tested = result.test[number];
    Trial const trial =
        filmed(0, {result.seed, Purpose::test_episode, 0, number}, tested.steps, most_frames);
    auto const film = evaluator->evaluate({{result.champion}}, {trial})[0].film;
    if (!film) break;
    bodies = static_cast<int>(film->scenery.bodies.size());
    scene["episodes"].push_back({{"name", name},
                                 {"story", story_of(setup.spec.labels, number, tested)},
                                 {"film", film_json(*film)}});
  }
  if (!result.elites.fitness.empty())
    scene["archive"] = archive_scene(setup, *evaluator, result, bodies);
  return scene;
}

Json progress_scene(Setup const& setup, RunResult const& result, double seconds) {
  Json scene = Json::object();
  if (!setup.is_creature) return scene;
  auto const evaluator = make_evaluator(setup.task, setup.schedule);
  auto const play = [&](int steps) {
    return evaluator->evaluate(
        {{result.champion}},
        {filmed(0, {result.seed, Purpose::validation_episode}, steps, most_frames)})[0];
  };
  // A few steps tell how many there is time for. The page takes the other third of that time.
  constexpr int few = 20;
  Stopwatch const clock;
  Outcome outcome = play(few);
  double const affordable = few * (seconds / 1.5 / clock.seconds() - 1);
  if (affordable > few) outcome = play(static_cast<int>(std::min(affordable, 1.0 * most_frames)));
  if (outcome.film) scene["champion"] = film_json(*outcome.film);
  return scene;
}

std::string scene_script() {
  return screen_script() + std::string(
#include "scene.js.inc"
                           );
}

}  // namespace yoke::evolve
