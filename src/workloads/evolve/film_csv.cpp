#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "film.hpp"
#include "io/csv.hpp"

namespace yoke::evolve {
namespace {

// A prefix keeps the user's names apart from each other and from the fixed ones.
std::string header(Film const& film, std::size_t actions, physics::Labels const& labels,
                   std::vector<std::string> const& bodies) {
  std::string text = film.scenery.step_seconds > 0 ? "step,time" : "step";
  auto const add = [&](std::string const& heading) {
    bool const plain = heading.find_first_of(",;|\"\t\r\n") == std::string::npos;
    text += ',' + (plain ? heading : io::csv_text(heading));
  };
  auto const add_all = [&](char const* prefix, std::size_t count,
                           std::vector<std::string> const& names) {
    for (std::size_t i = 0; i < count; ++i)
      add(prefix + (names.empty() ? std::to_string(i + 1) : names.at(i)));
  };
  for (std::string const& body : bodies) {
    for (char const* const part : {"x", "y", "angle"}) add(fmt::format("pose.{}.{}", body, part));
  }
  add_all("observation.", film.frames[0].observation.size(), labels.observations);
  add_all("action.", actions, labels.actions);
  add("reward");
  add_all("reward.", labels.reward_terms.size(), labels.reward_terms);
  return text + '\n';
}

double term_so_far(Film::Frame const& frame, std::size_t term) {
  return frame.reward_terms.empty() ? 0 : frame.reward_terms.at(term);
}

}  // namespace

std::string film_csv(Outcome const& outcome, physics::Labels const& labels,
                     std::vector<std::string> const& bodies) {
  Film const& film = *outcome.film;
  std::size_t const actions = film.frames[0].action.size();
  std::string text = header(film, actions, labels, bodies);
  auto const add = [&](auto value) { fmt::format_to(std::back_inserter(text), ",{}", value); };
  for (std::size_t row = 0; row < film.frames.size(); ++row) {
    Film::Frame const& frame = film.frames[row];
    text += std::to_string(frame.step);
    if (film.scenery.step_seconds > 0)
      text += fmt::format(",{:.7g}", frame.step * film.scenery.step_seconds);
    for (auto const& [position, angle] : frame.poses) {
      for (float const value : {position.x, position.y, angle}) add(value);
    }
    for (std::size_t i = 0; i < film.frames[0].observation.size(); ++i)
      add(frame.observation.empty() ? NAN : frame.observation[i]);
    for (std::size_t i = 0; i < actions; ++i) {
      float const action = frame.action.empty() ? NAN : frame.action[i];
      add(labels.action_range.empty()
              ? action
              : std::fma(labels.action_range[i], action, labels.action_centre[i]));
    }
    // A step that breaks leaves no frame, and makes the score the worst one.
    bool const last = row + 1 == film.frames.size();
    Film::Frame const& next = last ? frame : film.frames[row + 1];
    add((last ? outcome.reward : next.reward) - (row == 0 ? 0 : frame.reward));
    for (std::size_t i = 0; i < labels.reward_terms.size(); ++i)
      add(term_so_far(next, i) - term_so_far(frame, i));
    text += '\n';
  }
  return text;
}

}  // namespace yoke::evolve
