#include "film.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/geometry.hpp"

namespace yoke::evolve {
namespace {

using physics::Point;
using run::Json;

// The box around all bodies in the first so many frames.
struct Bounds {
  Bounds(Film const& film, std::size_t frames) {
    Point low = corners_of(film, 0, 0).at(0);
    Point high = low;
    for (std::size_t frame = 0; frame < frames; ++frame) {
      for (std::size_t body = 0; body < film.scenery.bodies.size(); ++body) {
        for (auto const [x, y] : corners_of(film, frame, body)) {
          low = {std::min(low.x, x), std::min(low.y, y)};
          high = {std::max(high.x, x), std::max(high.y, y)};
        }
      }
    }
    centre = {(low.x + high.x) / 2, (low.y + high.y) / 2};
    size = {high.x - low.x, high.y - low.y};
  }

  // Returns the height of a screen of which the box takes at most these shares.
  [[nodiscard]] float height_for(float across, float up) const {
    return std::max(size.x / across * Camera::rows / Camera::columns, size.y / up);
  }

  Point centre, size;
};

Json outline(std::vector<Point> const& points) {
  Json corners = Json::array();
  for (auto const& [x, y] : points) corners.push_back({rounded(x), rounded(y)});
  return corners;
}

Json outlines(std::vector<std::vector<Point>> const& shapes) {
  Json all = Json::array();
  for (auto const& shape : shapes) all.push_back(outline(shape));
  return all;
}

}  // namespace

Trial filmed(int genome, RandomId const& id, int steps, int frames) {
  return {genome, id, false, std::max(steps, 1), std::max(math::divide_up(steps, frames), 1)};
}

Ranking::Ranking(std::vector<Outcome> const& outcomes) {
  std::vector<std::uint32_t> order(outcomes.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return outcomes[a].reward < outcomes[b].reward; });
  best = order.back();
  median = order[order.size() / 2];
  worst = order.front();
}

std::vector<Point> corners_of(Film const& film, std::size_t frame, std::size_t body) {
  std::vector<Point> corners = film.scenery.bodies[body];
  auto const [position, angle] = film.frames[frame].poses.at(body);
  Point const x_axis = model::turned({1, 0}, angle);
  for (auto& [x, y] : corners) {
    float const across = x_axis.x * x - x_axis.y * y;
    y = position.y + x_axis.y * x + x_axis.x * y;
    x = position.x + across;
  }
  return corners;
}

Camera::Camera(Film const& film) {
  Bounds const start(film, 1);
  Bounds const whole(film, film.frames.size());
  float const near = start.height_for(0.3F, 0.45F);
  float const far = whole.height_for(0.9F, 0.8F);
  bool const follows = far > 1.5F * near;
  height = follows ? near : std::max(near, far);
  width = height * columns / rows;
  mark = 5 * std::pow(10, std::round(std::log10(width / 17)));
  centres.assign(film.frames.size(), whole.centre);
  for (std::size_t i = 0; follows && i < centres.size(); ++i) {
    Point const first = film.frames[i].poses[0].position;
    // Halfway with its rise and fall, but never so little that it leaves the picture.
    float const rise = first.y - film.frames[0].poses[0].position.y;
    float const lag = std::clamp(rise / 2, -0.15F * height, 0.15F * height);
    centres[i] = {first.x + 0.15F * width, start.centre.y + rise - lag};
  }
}

double rounded(double value) { return std::round(1000 * value) / 1000; }

Json film_json(Film const& film) {
  Camera const camera(film);
  Json frames = Json::array();
  for (Film::Frame const& frame : film.frames) {
    Json poses = Json::array();
    for (auto const& [position, angle] : frame.poses)
      poses.push_back({rounded(position.x), rounded(position.y), rounded(angle)});
    frames.push_back({{"step", frame.step}, {"reward", rounded(frame.reward)}, {"poses", poses}});
  }
  return {{"stepSeconds", film.scenery.step_seconds},
          {"ground", outline(film.scenery.ground)},
          {"obstacles", outlines(film.scenery.obstacles)},
          {"bodies", outlines(film.scenery.bodies)},
          {"metresAcross", camera.width},
          {"mark", camera.mark},
          {"centres", outline(camera.centres)},
          {"frames", frames}};
}

char const* screen_script() {
  return
#include "screen.js.inc"
      ;
}

}  // namespace yoke::evolve
