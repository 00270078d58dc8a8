#pragma once

#include <functional>

#include "layout.hpp"

namespace yoke::tasep {

// Of a long plain lattice. Between the low and the high phase it is the mean of the two.
double bulk_density(double alpha, double beta);

// Particles for each site at time 0.
double start_density(Model const& model, int point);

// Writes whether each site holds a particle, from index 1.
void draw_start(Model const& model, std::int64_t lattice, std::uint8_t* occupied);

// Writes a lattice's sites as draw_start() does, and returns the number of its next particle.
using Configuration = std::function<std::int64_t(std::int64_t lattice, std::uint8_t* occupied)>;

// The arrays of Lattices that say where a sweep starts.
struct Threshold {
  std::int64_t* first_level;
  std::uint16_t* delay;
  std::uint8_t* moment;
};

// Fills them for the strands that are held. Returns the sum of the counts at the bonds of `owned`.
std::int64_t lay_out(Layout const& layout, run::Share owned, Configuration const& configuration,
                     int moment, Threshold const& threshold);

// (phase, cell) for the strand at `position`.
void write_mean_waits(Model const& model, int point, int position, float* waits);

}  // namespace yoke::tasep
