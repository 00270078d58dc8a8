#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "case.hpp"
#include "commands.hpp"
#include "film.hpp"
#include "io/signed_file.hpp"
#include "io/text.hpp"
#include "results.hpp"
#include "run/page.hpp"

namespace yoke::evolve {
namespace {

struct Chosen {
  Trial trial;
  Outcome outcome;
};

// Plays the episode without a film, to learn its length.
Chosen choose(evolution::Evaluator& evaluator, neural::Policy const& policy,
              evolution::Config const& config, std::string const& episode) {
  auto const trials =
      evaluator.judging_trials(config.seed, Purpose::test_episode, config.test_episodes);
  std::string const word = io::lower_case(io::trim(episode));
  if (word == "best" || word == "median" || word == "worst") {
    auto const outcomes = evaluator.evaluate({{policy}}, trials);
    auto const [best, median, worst] = Ranking(outcomes);
    std::uint32_t const number = word == "best" ? best : word == "median" ? median : worst;
    return {trials[number], outcomes[number]};
  }
  auto const number = io::parse_whole_number(word);
  if (!number || *number < 0 || *number >= static_cast<std::int64_t>(trials.size())) {
    throw InputError(fmt::format(
        "--episode is {}; it must be best, median, worst, or a test episode's number from 0 to {}",
        io::excerpt(episode), trials.size() - 1));
  }
  return {trials[*number], evaluator.evaluate({{policy}}, {trials[*number]})[0]};
}

Trial recording_of(Chosen const& chosen, ReplayFormat format, Case const& played,
                   evolution::TaskSpec const& task) {
  int const steps = chosen.outcome.steps;
  if (format == ReplayFormat::html) return filmed(0, chosen.trial.id, steps, 5000);
  if (format == ReplayFormat::gif) {
    Trial trial = filmed(0, chosen.trial.id, steps, 1500);
    constexpr double frame_seconds = 0.04;
    trial.film_stride =
        std::max(trial.film_stride,
                 static_cast<int>(std::lround(frame_seconds / played.task.creature.step_seconds)));
    return trial;
  }
  constexpr double most_cells = 5e7;
  double const columns = 3.0 * static_cast<double>(played.task.creature.bodies.size()) +
                         task.observations + task.actions +
                         static_cast<double>(task.labels.reward_terms.size());
  if (columns * steps > most_cells) {
    throw InputError(fmt::format(
        "the episode's {} steps of {} values are over the {:.0f} that a table holds. Shorten it "
        "with --set task.steps=N",
        steps, columns, most_cells));
  }
  Trial trial = filmed(0, chosen.trial.id, steps, std::max(steps, 1));
  trial.films_signals = true;
  return trial;
}

std::string page_of(Film const& film, std::string const& story, run::Json const& terms) {
  std::string const script = screen_script() + std::string(R"(
add(main, "p", {id: "story"}, run.story);
addScreen(main, "")(run.film);
drawBars(main, "reward-terms", "Reward terms", run.terms, pretty);)");
  return run::render_page("yoke replay",
                          {{"story", story}, {"film", film_json(film)}, {"terms", terms}}, script);
}

}  // namespace

Replay replay(neural::Policy const& policy, io::Deck const& deck, ReplayRequest const& request) {
  Case played(deck, "");
  if (played.task.kind != TaskSettings::Kind::box2d) {
    if (request.batched) throw InputError("--engine is for a creature, and this task is none");
    if (request.format != ReplayFormat::csv)
      throw InputError("only a creature can be drawn. For this task, give --out a .csv file");
  }
  played.is_batched = request.batched;
  auto const [evaluator, warnings] = played.open(policy);
  physics::Labels const& labels = evaluator->task.labels;
  Chosen const chosen = choose(*evaluator, policy, played.settings.config, request.episode);
  Outcome const outcome = evaluator->evaluate(
      {{policy}}, {recording_of(chosen, request.format, played, evaluator->task)})[0];
  std::uint32_t const number = chosen.trial.id.item;
  if (!outcome.film)
    throw std::runtime_error(fmt::format("test episode {} breaks before its first step", number));
  std::string const story = story_of(labels, number, outcome);
  switch (request.format) {
    case ReplayFormat::html:
      return {
          io::with_signature(page_of(*outcome.film, story, mean_reward_terms(labels, {outcome})),
                             io::markup_comment),
          story, warnings};
    case ReplayFormat::gif:
      return {io::with_signature(film_gif(*outcome.film), io::gif_comment), story, warnings};
    default:
      return {film_csv(outcome, labels, played.task.creature.names.bodies), story, warnings};
  }
}

}  // namespace yoke::evolve
