#pragma once

#include "bookkeeping.hpp"
#include "lattices.hpp"

// What the host does to a sweep's own arrays between passes.
namespace yoke::tasep {

Lattices allocate_lattices(Exec const& exec, Model const& model, Layout const& layout);

// Returns the number of moments that every entry and exit among the strands has passed.
int moments_passed(Exec const& exec, Lattices const& all, run::Share strands);

// Zeroes other ranks' counts after a load, so that a count recorded again replaces the old one.
void keep_own_counts(Exec const& exec, Lattices const& all, run::Share owned);

}  // namespace yoke::tasep
