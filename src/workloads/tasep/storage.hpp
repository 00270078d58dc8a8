#pragma once

#include "lattices.hpp"

// What the host does to the lattices' arrays between passes.
namespace yoke::tasep {

template <class View, class... Sizes>
void allocate(Exec const& exec, View& view, std::string const& name, Sizes... sizes) {
  view = View(labelled(exec, "yoke::tasep::" + name), sizes...);
}

Lattices allocate_lattices(Exec const& exec, Model const& model, Layout const& layout);

void set_moments(Exec const& exec, Lattices& all, Timeline const& timeline);

// Returns the number of moments that every entry and exit among the strands has passed.
int moments_passed(Exec const& exec, Lattices const& all, run::Share strands);

// Zeroes other ranks' counts after a load, so that a count recorded again replaces the old one.
void keep_own_counts(Exec const& exec, Lattices const& all, run::Share owned);

}  // namespace yoke::tasep
