#include "anatomy.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace yoke::model {
namespace {

constexpr double pi = 3.141592653589793;

// It is positive if the corners run anticlockwise.
double signed_area(std::vector<Point> const& corners) {
  double area = 0;
  for (std::size_t i = 2; i < corners.size(); ++i)
    area += 0.5 * cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return area;
}

float reach_from(Body const& body, Point from) {
  float reach = body.corner_count == 0 ? length(from) + body.radius : 0;
  for (Point const corner : corners_of(body)) reach = std::max(reach, length(corner - from));
  return reach;
}

}  // namespace

std::vector<Point> rays_of(Sensor const& sensor) {
  std::vector<Point> rays(sensor.rays);
  for (int i = 0; i < sensor.rays; ++i) {
    auto const [cos, sin] =
        math::precise_direction(sensor.first_angle + i * double{sensor.ray_spacing});
    rays[i] = {static_cast<float>(sensor.range * sin), static_cast<float>(-sensor.range * cos)};
  }
  return rays;
}

std::vector<Point> outline_of(Body const& body) {
  if (body.corner_count > 0) return corners_of(body);
  constexpr int sides = 24;
  std::vector<Point> outline(body.is_static ? 0 : 1);
  for (int i = 0; i <= sides; ++i)
    outline.push_back(turned({body.radius, 0}, static_cast<float>(2 * pi * i / sides)));
  return outline;
}

std::optional<std::string> flaw_of(std::vector<Point> const& corners) {
  std::size_t const count = corners.size();
  if (count < 3 || count > Body::max_corners)
    return fmt::format("has {} corners, where Box2D takes 3 to {}", count, Body::max_corners);
  constexpr float least = linear_slop;
  float const sense = signed_area(corners) < 0 ? -1 : 1;
  for (std::size_t i = 0; i < count; ++i) {
    Point const side = corners[(i + 1) % count] - corners[i];
    if (length(side) < least) {
      return fmt::format("is degenerate: its corners {} and {} are under {} m apart", i + 1,
                         (i + 1) % count + 1, least);
    }
    float deepest = 0;
    for (Point const corner : corners) {
      float const depth = sense * cross(side, corner - corners[i]) / length(side);
      if (depth < -least / 100) {
        return fmt::format(
            "is concave or crosses itself, beside its corners {} and {}; join convex bodies "
            "instead",
            i + 1, (i + 1) % count + 1);
      }
      deepest = std::max(deepest, depth);
    }
    if (deepest < least) return fmt::format("is degenerate: it is under {} m thick", least);
  }
  // Box2D finds the inertia as a difference, in single precision.
  float size = 0;
  for (Point const corner : corners) size = std::max(size, length(corner - corners[0]));
  if (length(corners[0]) > 30 * size)
    return "lies over 30 times its size from its own origin; move it by its position instead";
  return std::nullopt;
}

double area_of(Body const& body) {
  return body.corner_count == 0 ? pi * body.radius * body.radius
                                : std::abs(signed_area(corners_of(body)));
}

int lead_of(Creature const& creature) {
  auto const lead = std::find_if(creature.bodies.begin(), creature.bodies.end(),
                                 [](Body const& body) { return !body.is_static; });
  return lead == creature.bodies.end() ? 0 : static_cast<int>(lead - creature.bodies.begin());
}

BodySet group_of(Creature const& creature, int body) {
  BodySet group = only(body);
  for (BodySet before = 0; before != group;) {
    before = group;
    for (Joint const& joint : creature.joints) {
      BodySet const ends =
          joint.parent == Joint::world ? 0 : only(joint.parent) | only(joint.child);
      if ((group & ends) != 0) group |= ends;
    }
  }
  return group;
}

BodySet walls_of(Creature const& creature) {
  BodySet walls = 0;
  for (int i = 0; i < static_cast<int>(creature.bodies.size()); ++i) {
    if (creature.bodies[i].is_static && creature.bodies[i].collides) walls |= only(i);
  }
  return walls;
}

bool can_touch(Creature const& creature, int one, int other) {
  Body const& a = creature.bodies[one];
  Body const& b = creature.bodies[other];
  auto const joins = [&](Joint const& joint) {
    return std::minmax(joint.parent, joint.child) == std::minmax(one, other);
  };
  bool const collide = a.is_static   ? a.collides && !b.is_static
                       : b.is_static ? b.collides
                                     : a.collides || b.collides;
  return collide && one != other &&
         std::none_of(creature.joints.begin(), creature.joints.end(), joins);
}

bool is_race(Creature const& creature) {
  double per_metre = 0;
  for (RewardTerm const& term : creature.rewards) {
    Quantity::Kind const kind = term.reads.kind;
    if (term.reads.owner != lead_of(creature) || term.reads.from != Joint::world ||
        term.form != RewardTerm::Form::plain)
      continue;
    if (kind == Quantity::Kind::x && term.change) per_metre += term.weight;
    if (kind == Quantity::Kind::vx && !term.change)
      per_metre += term.weight / creature.step_seconds;
  }
  return per_metre > 0;
}

std::vector<int> bodies_kept_on_terrain(Creature const& creature) {
  if (creature.gravity <= 0) return {};
  Parts const parts = parts_of(creature);
  BodySet held = 0;
  for (Joint const& joint : creature.joints) {
    if (parts.is_fixed(joint.parent) || parts.is_fixed(joint.child)) held |= only(joint.child);
  }
  BodySet counted = only(lead_of(creature));
  for (RewardTerm const& term : creature.rewards) {
    if (term.reads.kind <= Quantity::Kind::rays) counted |= only(term.reads.owner);
    if (term.reads.from != Joint::world) counted |= only(term.reads.from);
  }
  std::vector<int> kept;
  for (int body = 0; body < parts.bodies.size; ++body) {
    BodySet const group = group_of(creature, body);
    bool const is_first = (group & (only(body) - 1)) == 0;
    if (is_first && !parts.is_fixed(body) && (group & held) == 0 && (group & counted) != 0)
      kept.push_back(body);
  }
  return kept;
}

std::vector<Extent> extents_of(Creature const& creature) {
  struct Link {
    std::size_t extent;
    Point anchor;    // In the body's frame.
    float distance;  // The anchor's furthest from the extent's origin.
  };
  std::vector<Link> links;
  std::vector<Extent> extents;
  for (int i = 0; i < static_cast<int>(creature.bodies.size()); ++i) {
    int const first = parts_of(creature).first_joint_of(i);
    Joint const* const joint = first < 0 ? nullptr : &creature.joints[first];
    Link link = {extents.size(), {0, 0}, 0};
    if (creature.bodies[i].is_static) {
      links.push_back(link);
      continue;
    }
    if (joint != nullptr && !parts_of(creature).is_fixed(joint->parent) &&
        joint->kind == Joint::Kind::revolute) {
      Link const& above = links[joint->parent];
      link = {above.extent, joint->child_anchor,
              above.distance + length(joint->parent_anchor - above.anchor)};
    } else {
      extents.push_back({i, 0});
    }
    links.push_back(link);
    // Joints stretch a little, so this adds a decimetre and rounds up to the next.
    float const reach = link.distance + reach_from(creature.bodies[i], link.anchor);
    extents[link.extent].reach =
        std::max(extents[link.extent].reach, std::ceil(10 * reach + 1) / 10);
  }
  return extents;
}

}  // namespace yoke::model
