#pragma once

#include "results.hpp"

namespace yoke::evolve {

// Plays the median test episode and some elites again, on this rank, for the report's films.
run::Json replay_scene(Setup const& setup, RunResult const& result);

// Draws that scene.
char const* replay_script();

}  // namespace yoke::evolve
