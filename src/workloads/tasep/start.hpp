#pragma once

#include <functional>
#include <optional>

#include "layout.hpp"

namespace yoke::tasep {

// The bulk density of a long plain lattice. Where two phases coexist, it is their mean.
double bulk_density(double alpha, double beta);

// Particles for each site at time 0.
double start_density(Model const& model, int point);

// Writes whether each site holds a particle, from index 1. `earlier` counts the lattices of other
// models in the batch.
void draw_start(Model const& model, std::int64_t lattice, std::uint8_t* occupied,
                std::int64_t earlier = 0);

// Writes a lattice's sites as draw_start() does, and returns the number of its next particle.
using Configuration = std::function<std::int64_t(std::int64_t lattice, std::uint8_t* occupied)>;

// Returns the first site whose particle is under a footprint ahead of another, if there is one.
// `occupied` starts at site 1.
std::optional<int> first_overlap(Model const& model, std::uint8_t const* occupied);

// The arrays of Lattices that say where a sweep starts.
struct StartArrays {
  std::int64_t* first_level;
  std::uint16_t* delay;
  std::uint8_t* moment;
};

// Fills them for this rank's strands. Returns the sum of the counts at the bonds of `owned`.
std::int64_t lay_out(Layout const& layout, run::Share owned, Configuration const& configuration,
                     int moment, StartArrays const& arrays);

// At a rate of 0, even the shortest wait outlasts any run.
float mean_wait(double rate);

// Writes the mean waiting times of the strand at `position`, indexed (phase, cell).
void write_mean_waits(Model const& model, int point, int position, float* waits);

}  // namespace yoke::tasep
