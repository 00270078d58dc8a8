#pragma once

#include <fmt/format.h>

namespace yoke::engines {

// Returns the deck of a worm of so many segments, each 0.3 m long.
inline std::string chain_of(int bodies, bool collides) {
  std::string text =
      "terrain = {kind = 'rough', start = -30}\n"
      "sensor.tilt.reads = 's0.angle'\n"
      "reward.progress = {reads = 's0.x', change = true}\n"
      "task.stall_steps = 0\n";
  for (int i = 0; i < bodies; ++i) {
    text += fmt::format("body.s{} = {{box = [0.3, 0.1], density = 10, collides = {}{}}}\n", i,
                        collides, i == 0 ? ", position = [0, 0.8]" : "");
    if (i == 0) continue;
    text += fmt::format(
        "joint.j{1} = {{parent = 's{0}', child = 's{1}', parent_anchor = [-0.15, 0], "
        "child_anchor = [0.15, 0], limits = [-1, 1], strength = 3}}\n",
        i - 1, i);
  }
  return text;
}

}  // namespace yoke::engines
