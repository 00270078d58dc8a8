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
// size, and otherwise follows the first body that moves.
struct Camera {
  static constexpr int columns = 736, rows = 240;  // Of a GIF. A page's screen has this shape too.

  explicit Camera(Film const& film);

  // For the one frame of an episode that is under way. The height never shrinks, so that the
  // picture stays steady: pass the last camera's.
  Camera(Film const& snapshot, float least_height);

  float width, height;                  // m
  std::vector<physics::Point> centres;  // (frame)
  double mark;                          // m between the labels along the bottom.
};

// Returns the corners of a body's outline in the world.
std::vector<physics::Point> corners_of(Film const& film, std::size_t frame, std::size_t body);

// These return a frame's springs as zigzags that go there and back, and its thrusters' flames.
std::vector<std::vector<physics::Point>> springs_of(Film const& film, std::size_t frame);
std::vector<std::vector<physics::Point>> flames_of(Film const& film, std::size_t frame);

// In the order of painting: static bodies, and then the limbs, so that the lead covers its joints.
struct Painted {
  enum Colour { lead, limb, other_limb, wall, marker };

  std::size_t body;
  Colour colour;
};
std::vector<Painted> painting_order(physics::Scenery const& scenery);

// Rounds to millimetres or milliradians, which are finer than a pixel, and keep a page small.
double rounded(double value);

// Returns the film for addScreen(), which screen_script() defines in a page.
run::Json film_json(Film const& film);
char const* screen_script();

std::string film_gif(Film const& film);

// Returns the first frame as (row, column, red | green | blue).
std::vector<std::uint8_t> frame_picture(Film const& film, Camera const& camera);

// Returns a row for each frame of an outcome that has every step and its signals.
std::string film_csv(Outcome const& outcome, physics::Labels const& labels,
                     std::vector<std::string> const& bodies);

}  // namespace yoke::evolve
