#pragma once

#include <memory>
#include <string>

#include "yoke/physics/task.hpp"

namespace yoke::physics {

// The defaults are Gymnasium's BipedalWalker-v3, in training too.
struct WalkerSettings {
  int steps = 1600;  // Of 1/50 s each.
  int velocity_iterations = 180;
  int position_iterations = 60;
  bool continuous = true;  // Collision between steps.
  bool lockstep = true;    // Solve several worlds in vector lanes. Changes no result.

  float training_fall_penalty = 100;
  int stall_steps = 0;  // A training episode ends after this many without progress; 0: never.
  float stall_distance = 0.5F;  // m, what counts as progress.
};

// A hull on two legs, on uneven ground: 24 observations, 4 actions.
std::unique_ptr<Task> make_walker(WalkerSettings const& settings);

// An upper estimate of the memory that a live episode holds.
constexpr double world_bytes = 200e3;

// The version of Box2D, and whether it is the adapted or a stock build.
std::string box2d_description();

}  // namespace yoke::physics
