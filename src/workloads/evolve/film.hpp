#pragma once

#include "yoke/evolution/evaluator.hpp"
#include "yoke/run/workload.hpp"

// An episode as a picture that moves, or as a table.
namespace yoke::evolve {

using evolution::Film;
using evolution::Outcome;
using evolution::Trial;

// Asks for a film of up to `steps` steps, in up to `frames` frames after the first.
Trial filmed(int genome, RandomId const& id, int steps, int frames);

// The numbers of three episodes, by their rewards.
struct Ranking {
  explicit Ranking(std::vector<Outcome> const& outcomes);

  std::uint32_t best, median, worst;
};

// What a screen shows of each frame. It stands still if it can keep all bodies in sight at a fair
// size, and otherwise follows the first body.
struct Camera {
  static constexpr int columns = 736, rows = 240;  // Of a GIF. A page's screen has this shape too.

  explicit Camera(Film const& film);

  float width, height;                  // m
  std::vector<physics::Point> centres;  // (frame)
  double mark;                          // m between the labels along the bottom.
};

// Returns the corners of a body's outline in the world.
std::vector<physics::Point> corners_of(Film const& film, std::size_t frame, std::size_t body);

// Rounds to millimetres or milliradians, which are finer than a pixel, and keep a page small.
double rounded(double value);

// Returns the film for addScreen(), which screen_script() defines in a page.
run::Json film_json(Film const& film);
char const* screen_script();

std::string film_gif(Film const& film);

// Returns a row for each frame of an outcome that has every step and its signals.
std::string film_csv(Outcome const& outcome, physics::Labels const& labels,
                     std::vector<std::string> const& bodies);

}  // namespace yoke::evolve
