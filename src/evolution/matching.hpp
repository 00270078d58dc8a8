#pragma once

#include "yoke/evolution/evaluator.hpp"

// The names and units by which a controller knows its observations, actions and body genes.
namespace yoke::evolution {

physics::Labels labels_of(neural::Policy const& policy);
neural::Policy with_labels(neural::Policy policy, physics::Labels const& labels);

// For each of a task's values, its place in a controller that was trained elsewhere. Where either
// side has no names, values go by their order.
struct Matching {
  // Both must have the same number of each.
  Matching(physics::Labels const& controller, TaskSpec const& task);

  [[nodiscard]] bool keeps_order() const;

  // Rearranges a genome, with its body genes, into the task's order.
  void rearrange(std::vector<float>& genome, neural::Shape const& shape) const;

  // Then makes it give the same actions in the task's own units, which a linear readout can.
  void convert_units(std::vector<float>& genome, neural::Shape const& shape,
                     physics::Labels const& from, physics::Labels const& to) const;

  std::vector<int> inputs, outputs, body;
  std::string complaint;  // It is set if a name has no match, and the lists are then of no use.
};

template <class T>
std::vector<T> gathered(T const* values, std::vector<int> const& places) {
  std::vector<T> result(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) result[i] = values[places[i]];
  return result;
}

}  // namespace yoke::evolution
