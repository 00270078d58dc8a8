#pragma once

#include <string>
#include <vector>

#include "yoke/io/hdf5.hpp"
#include "yoke/neural/policy.hpp"
#include "yoke/physics/task.hpp"

// The names and units by which a controller knows its observations, actions and body genes.
namespace yoke::evolve {

physics::Labels labels_of(neural::Policy const& policy);
neural::Policy with_labels(neural::Policy policy, physics::Labels const& labels);

void save_labels(io::Hdf5Writer& checkpoint, physics::Labels const& labels);

// Of a checkpoint that has been verified. Any list may be empty.
physics::Labels load_labels(io::Path const& checkpoint);

// For each of a task's values, its place in a controller that was trained elsewhere. Where either
// side has no names, values go by their order.
struct Matching {
  // Both must have the same number of each.
  Matching(physics::Labels const& controller, physics::Task const& task);

  [[nodiscard]] bool keeps_order() const;

  std::vector<int> inputs, outputs, body;
  std::string complaint;  // If a name has no match. The lists are then of no use.
};

template <class T>
std::vector<T> gathered(T const* values, std::vector<int> const& places) {
  std::vector<T> result(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) result[i] = values[places[i]];
  return result;
}

}  // namespace yoke::evolve
