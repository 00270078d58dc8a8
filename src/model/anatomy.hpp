#pragma once

#include "growth.hpp"

// What follows from a creature's shapes and joints, before there is a world.
namespace yoke::model {

constexpr float linear_slop = 0.005F;  // m. Box2D allows this overlap, and welds closer corners.

// A moving circle's outline has a notch, so that it can be seen to turn.
std::vector<Point> outline_of(Body const& body);

// Says why an engine could not take these corners as they are, or nothing.
std::optional<std::string> flaw_of(std::vector<Point> const& corners);

double area_of(Body const& body);

// Returns a sensor's rays, as they lie while its body is not turned.
std::vector<Point> rays_of(Sensor const& sensor);

// Returns the first body that moves, or 0 if none does.
int lead_of(Creature const& creature);

// Returns the body and all that joints link it to, apart from links through the world.
BodySet group_of(Creature const& creature, int body);

// Returns the static bodies that collide.
BodySet walls_of(Creature const& creature);

// Whether two bodies collide.
bool can_touch(Creature const& creature, int one, int other);

// Whether the reward pays for the lead's progress towards +x.
bool is_race(Creature const& creature);

// Lists the bodies that end an episode by leaving the terrain: the first of each jointed group that
// can fall, and that holds the lead or a body that the reward reads.
std::vector<int> bodies_kept_on_terrain(Creature const& creature);

// No part of the bodies that hinge on `body` gets further than `reach` from its origin.
struct Extent {
  int body;
  float reach;
};

// Returns extents that together cover all bodies that move.
std::vector<Extent> extents_of(Creature const& creature);

}  // namespace yoke::model
