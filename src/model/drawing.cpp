#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model.hpp"
#include "randomization.hpp"

// Names go into the picture as they are: a deck allows only letters, digits, _ and - in them.
namespace yoke::model {
namespace {

constexpr float page_width = 1000;  // Pixels.
constexpr std::array<char const*, 5> colours = {"#0072b2", "#e69f00", "#cc79a7", "#009e73",
                                                "#56b4e9"};

// A strip of the picture that shows all of some points.
class Panel {
 public:
  Panel(std::vector<Point> const& shown, float top, float height) : top_(top), height_(height) {
    Point low = shown[0];
    Point high = low;
    for (Point const point : shown) {
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
    centre_ = {(low.x + high.x) / 2, (low.y + high.y) / 2};
    scale_ = std::min(0.96F * page_width / (high.x - low.x), 0.8F * height / (high.y - low.y));
  }

  void shape(std::vector<Point> const& corners, char const* fill, char const* stroke = "#1d2733") {
    text_ += "<polygon points='";
    for (Point const corner : corners)
      text_ += fmt::format("{:.1f},{:.1f} ", at(corner).x, at(corner).y);
    text_ += fmt::format("' fill='{}' fill-opacity='0.7' stroke='{}'/>\n", fill, stroke);
  }

  // It trails behind a push along the direction.
  void flame(Point point, Point direction) {
    Point const back = {-direction.x * 24 / scale_, -direction.y * 24 / scale_};
    Point const side = {back.y / 4, -back.x / 4};
    shape({point + side, point + back, point - side}, "#d55e00");
  }

  void label(Point point, std::string const& name) {
    text_ += fmt::format("<text x='{:.1f}' y='{:.1f}'>{}</text>\n", at(point).x + 7,
                         at(point).y - 4, name);
  }

  void dot(Point point, char const* fill) {
    text_ += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4' fill='{}' stroke='#1d2733'/>\n",
                         at(point).x, at(point).y, fill);
  }

  [[nodiscard]] std::string svg() const {
    return fmt::format(
        "<svg y='{}' width='{}' height='{}'>\n{}<text x='8' y='18'>{:.3g} m "
        "across</text>\n</svg>\n",
        top_, page_width, height_, text_, page_width / scale_);
  }

 private:
  [[nodiscard]] Point at(Point point) const {
    return {page_width / 2 + scale_ * (point.x - centre_.x),
            height_ / 2 - scale_ * (point.y - centre_.y)};
  }

  float top_, height_;
  Point centre_ = {};
  float scale_;
  std::string text_;
};

std::vector<Point> placed_outline(Body const& body) {
  auto corners = outline_of(body);
  for (Point& corner : corners) corner = placed(corner, body.pose);
  return corners;
}

void draw_world(Panel& panel, Creature const& creature, HostTerrain const& terrain) {
  auto ground = terrain.view.points();
  float floor = creature.terrain.level;
  for (Point const point : ground) floor = std::min(floor, point.y);
  floor -= 100;
  ground.insert(ground.end(), {{ground.back().x, floor}, {ground.front().x, floor}});
  panel.shape(ground, "#b5d3a2");
  for (Block const& block : terrain.view.blocks()) panel.shape(block.corners(), "#8a96a3");
  for (std::size_t i = 0; i < creature.bodies.size(); ++i) {
    Body const& body = creature.bodies[i];
    char const* const fixed = body.collides ? "#8a96a3" : "white";
    panel.shape(placed_outline(body), body.is_static ? fixed : colours.at(i % colours.size()));
  }
}

void annotate(Panel& panel, Creature const& creature) {
  for (Sensor const& sensor : creature.sensors) {
    if (sensor.reads.kind != Quantity::Kind::rays) continue;
    Pose pose = creature.bodies[sensor.reads.owner].pose;
    if (!sensor.turns) pose.angle = 0;
    for (Point const ray : rays_of(sensor))
      panel.shape({pose.position, placed(ray, pose)}, "none", "#d55e0050");
  }
  // Twins, which lie on each other, share a label.
  std::vector<std::pair<Point, std::string>> labels;
  auto const name = [&](Point point, std::string const& text) {
    for (auto& [place, earlier] : labels) {
      if (length(place - point) > 0.01F) continue;
      earlier += ", " + text;
      return;
    }
    labels.emplace_back(point, text);
  };
  for (std::size_t i = 0; i < creature.bodies.size(); ++i)
    name(creature.bodies[i].pose.position, creature.names.bodies[i]);
  for (std::size_t i = 0; i < creature.joints.size(); ++i) {
    Joint const& joint = creature.joints[i];
    Point const on_child = placed(joint.child_anchor, creature.bodies[joint.child].pose);
    Point const pivot = joint.kind == Joint::Kind::weld
                            ? on_child
                            : parts_of(creature).pivot_of(static_cast<int>(i));
    if (joint.kind == Joint::Kind::spring) panel.shape({pivot, on_child}, "none");
    panel.dot(pivot, joint.has_motor() ? "#d55e00" : "white");
    name(pivot, creature.names.joints[i]);
  }
  for (std::size_t i = 0; i < creature.thrusters.size(); ++i) {
    Thruster const& thruster = creature.thrusters[i];
    Body const& body = creature.bodies[thruster.body];
    Point const anchor = placed(anchor_of(thruster, body), body.pose);
    panel.flame(anchor, turned(thruster.direction, body.pose.angle));
    name(anchor, creature.names.thrusters[i]);
  }
  for (auto const& [place, text] : labels) panel.label(place, text);
}

}  // namespace

std::string drawing(Creature const& creature, RandomId const& id) {
  Creature adult = grown(creature, nullptr);
  RandomSequence random(id);
  HostTerrain const terrain(adult.terrain, random, span_of(creature.relief));
  scatter(span_of(creature.scatters), id, terrain.view, span_of(adult.bodies),
          span_of(adult.joints));
  float const x = adult.bodies[lead_of(adult)].pose.position.x;
  std::vector<Point> near = {{x, terrain.view.height_at(x)}};
  for (Body const& body : adult.bodies) {
    for (Point const corner : placed_outline(body)) near.push_back(corner);
  }
  auto all = terrain.view.points();
  all.insert(all.end(), near.begin(), near.end());
  Panel close(near, 0, 560);
  Panel wide(all, 570, 130);
  draw_world(close, adult, terrain);
  annotate(close, adult);
  draw_world(wide, adult, terrain);
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {} 700' font-family='sans-serif' "
      "font-size='14' style='background: white'>\n{}{}</svg>\n",
      page_width, close.svg(), wide.svg());
}

}  // namespace yoke::model
