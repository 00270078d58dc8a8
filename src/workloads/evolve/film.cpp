#include "film.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/geometry.hpp"

namespace yoke::evolve {
namespace {

using physics::Point;
using Role = physics::Scenery::Role;
using run::Json;

std::size_t lead_of(physics::Scenery const& scenery) {
  auto const lead = std::find(scenery.roles.begin(), scenery.roles.end(), Role::moving);
  return lead == scenery.roles.end() ? 0 : lead - scenery.roles.begin();
}

physics::Pose pose_of(Film::Frame const& frame, int body) {
  return body < 0 ? physics::Pose() : frame.poses.at(body);
}

// A static body may be a goal, which is worth a smaller picture.
constexpr float goal_zoom = 6;

bool has_goal(physics::Scenery const& scenery) {
  return std::any_of(scenery.roles.begin(), scenery.roles.end(),
                     [](Role role) { return role != Role::moving; });
}

double mark_for(float width) { return 5 * std::pow(10, std::round(std::log10(width / 17))); }

// The box around all bodies but the walls, in the first so many frames.
struct Bounds {
  Bounds(Film const& film, std::size_t frames) {
    Point low = corners_of(film, 0, lead_of(film.scenery)).at(0);
    Point high = low;
    for (std::size_t frame = 0; frame < frames; ++frame) {
      for (std::size_t body = 0; body < film.scenery.bodies.size(); ++body) {
        if (film.scenery.role_of(body) == Role::wall) continue;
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

std::vector<std::vector<Point>> springs_of(Film const& film, std::size_t frame) {
  constexpr int bends = 12;
  std::vector<std::vector<Point>> springs;
  for (auto const& [one, other] : film.scenery.springs) {
    Point const from = model::placed(one.point, pose_of(film.frames[frame], one.body));
    Point const to = model::placed(other.point, pose_of(film.frames[frame], other.body));
    auto& zigzag = springs.emplace_back();
    for (int i = 0; i < 2 * bends; ++i) {
      int const bend = std::min(i, 2 * bends - i);
      float const aside = bend % bends == 0 ? 0 : bend % 2 == 0 ? 0.04F : -0.04F;
      Point const off =
          model::rotated({static_cast<float>(bend) / bends, aside}, {to.x - from.x, to.y - from.y});
      zigzag.push_back({from.x + off.x, from.y + off.y});
    }
  }
  return springs;
}

std::vector<std::vector<Point>> flames_of(Film const& film, std::size_t frame) {
  Film::Frame const& now = film.frames[frame];
  std::vector<std::vector<Point>> flames;
  for (auto const& [anchor, direction, number, reverses] : film.scenery.thrusters) {
    float const action = now.action.empty() ? 0 : now.action.at(number);
    if (!(action > 0 || (reverses && action < 0))) continue;
    float size = 0;
    for (Point const corner : film.scenery.bodies[anchor.body])
      size = std::max(size, model::length(corner));
    size *= std::clamp(action, -1.0F, 1.0F);
    auto& flame = flames.emplace_back();
    for (Point const corner : {Point{0, 0.2F * size}, {-size, 0}, {0, -0.2F * size}}) {
      Point const off = model::rotated(corner, direction);
      flame.push_back(model::placed({anchor.point.x + off.x, anchor.point.y + off.y},
                                    now.poses.at(anchor.body)));
    }
  }
  return flames;
}

std::vector<Painted> painting_order(physics::Scenery const& scenery) {
  std::vector<Painted> order;
  std::vector<Painted> fixed;
  for (std::size_t body = 0; body < scenery.bodies.size(); ++body) {
    if (Role const role = scenery.role_of(body); role != Role::moving) {
      fixed.push_back({body, role == Role::wall ? Painted::wall : Painted::marker});
    } else {
      // Limbs come in pairs of one colour.
      order.push_back({body, order.empty()                ? Painted::lead
                             : (order.size() - 1) % 4 < 2 ? Painted::limb
                                                          : Painted::other_limb});
    }
  }
  order.insert(order.end(), fixed.begin(), fixed.end());
  return {order.rbegin(), order.rend()};
}

Camera::Camera(Film const& film) {
  Bounds const start(film, 1);
  Bounds const whole(film, film.frames.size());
  float const near = start.height_for(0.3F, 0.45F);
  float const far = whole.height_for(0.9F, 0.8F);
  bool const follows = far > (has_goal(film.scenery) ? goal_zoom : 1.5F) * near;
  height = follows ? near : has_goal(film.scenery) ? far : std::max(near, far);
  std::size_t const lead = lead_of(film.scenery);
  width = height * columns / rows;
  mark = mark_for(width);
  centres.assign(film.frames.size(), whole.centre);
  for (std::size_t i = 0; follows && i < centres.size(); ++i) {
    Point const first = film.frames[i].poses[lead].position;
    // Halfway with its rise and fall, but never so little that it leaves the picture.
    float const rise = first.y - film.frames[0].poses[lead].position.y;
    float const lag = std::clamp(rise / 2, -0.15F * height, 0.15F * height);
    centres[i] = {first.x + 0.15F * width, start.centre.y + rise - lag};
  }
}

Camera::Camera(Film const& snapshot, float least_height) {
  Bounds const bodies(snapshot, 1);
  Point low = {bodies.centre.x - bodies.size.x / 2, bodies.centre.y - bodies.size.y / 2};
  Point high = {low.x + bodies.size.x, low.y + bodies.size.y};
  for (physics::Pose const& pose : snapshot.frames[0].poses) {
    low = {std::min(low.x, pose.position.x), std::min(low.y, pose.position.y)};
    high = {std::max(high.x, pose.position.x), std::max(high.y, pose.position.y)};
  }
  float const near = bodies.height_for(0.3F, 0.45F);
  float const far = std::max((high.x - low.x) / 0.9F * rows / columns, (high.y - low.y) / 0.8F);
  bool const follows = !has_goal(snapshot.scenery) || far > goal_zoom * near;
  height = std::max(least_height, follows ? near : far);
  width = height * columns / rows;
  mark = mark_for(width);
  Point const lead = snapshot.frames[0].poses[lead_of(snapshot.scenery)].position;
  centres = {follows ? Point{lead.x + 0.15F * width, lead.y - 0.15F * height}
                     : Point{(low.x + high.x) / 2, (low.y + high.y) / 2}};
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
    std::size_t const index = frames.size() - 1;
    if (!film.scenery.springs.empty()) frames.back()["springs"] = outlines(springs_of(film, index));
    if (!film.scenery.thrusters.empty()) frames.back()["flames"] = outlines(flames_of(film, index));
  }
  Json order = Json::array();
  for (auto const& [body, colour] : painting_order(film.scenery))
    order.push_back({body, int{colour}});
  return {{"stepSeconds", film.scenery.step_seconds},
          {"ground", outline(film.scenery.ground)},
          {"obstacles", outlines(film.scenery.obstacles)},
          {"bodies", outlines(film.scenery.bodies)},
          {"order", order},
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
