#pragma once

#include "verdict.hpp"

namespace yoke::evolve {

// Plays the median test episode and some elites again, on this thread, for the report's films.
run::Json replay_scene(Setup const& setup, Verdict const& verdict);

// Draws that scene.
char const* replay_script();

}  // namespace yoke::evolve
