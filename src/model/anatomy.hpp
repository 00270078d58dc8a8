#pragma once

#include "geometry.hpp"

// What follows from a creature's shapes and joints, before there is a world.
namespace yoke::model {

constexpr float linear_slop = 0.005F;  // m. Box2D allows this overlap, and welds closer corners.

// A circle's outline has a notch, so that it can be seen to turn.
std::vector<Point> outline_of(Body const& body);

// Says why an engine could not take these corners as they are, or nothing.
std::optional<std::string> flaw_of(std::vector<Point> const& corners);

double area_of(Body const& body);

// Returns a sensor's rays, as they lie while its body is not turned.
std::vector<Point> rays_of(Sensor const& sensor);

// Returns the joint that hangs the body on the world or on a body before it, or null.
Joint const* first_joint_of(Creature const& creature, int body);

// Returns where the joint's parent holds it, in the world's frame.
Point pivot_of(Creature const& creature, Joint const& joint);

// Returns the position of the joint's child at which the two anchors meet.
Point snug_position(Creature const& creature, Joint const& joint);

// Applies the body genes, of which 0 gives the middle of an interval. Limbs stay at their joints,
// and a creature that is not jointed to the world is lifted to stand as high as before.
Creature grown(Creature const& creature, float const* genes);

// Whether the reward pays for the first body's progress towards +x.
bool is_race(Creature const& creature);

// Lists the bodies that end an episode by leaving the terrain: the first of each jointed group that
// can fall, and that holds the creature's first body or one that the reward reads.
std::vector<int> bodies_kept_on_terrain(Creature const& creature);

// No part of the bodies that hinge on `body` gets further than `reach` from its origin.
struct Extent {
  int body;
  float reach;
};

// Returns extents that together cover all bodies.
std::vector<Extent> extents_of(Creature const& creature);

}  // namespace yoke::model
