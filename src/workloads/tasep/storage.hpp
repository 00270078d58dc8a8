#pragma once

#include "lattices.hpp"
#include "yoke/run/ranks.hpp"

// What the host does to the lattices' arrays between passes.
namespace yoke::tasep {

template <class View, class... Sizes>
void allocate(Exec const& exec, View& view, std::string const& name, Sizes... sizes) {
  view = View(labelled(exec, "yoke::tasep::" + name), sizes...);
}

Lattices allocate_lattices(Exec const& exec, Model const& model, Layout const& layout);

void set_moments(Exec const& exec, Lattices& all, Timeline const& timeline);

// The number of moments that all ends of lattices among the strands have passed.
int moments_passed(Exec const& exec, Lattices const& all, run::Share strands);

// A count that is noted again must replace the old one, so it stays with the rank that notes it.
void keep_own_counts(Exec const& exec, Lattices const& all, run::Share owned);

}  // namespace yoke::tasep
