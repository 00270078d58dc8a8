#include "matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "io/headings.hpp"
#include "io/text.hpp"

namespace yoke::evolution {
namespace {

using Names = std::vector<std::string>;

std::vector<int> places_of(Names const& wanted, Names const& known, int count, char const* kind,
                           std::string& complaint) {
  std::vector<int> places(count);
  std::iota(places.begin(), places.end(), 0);
  if (wanted.size() != places.size() || known.size() != places.size() || wanted == known)
    return places;
  std::vector<bool> taken(count);
  for (int i = 0; i < count && complaint.empty(); ++i) {
    auto const found = io::find_heading(known, wanted[i]);
    if (found.size() == 1 && !taken[found[0]]) {
      taken[found[0]] = true;
      places[i] = static_cast<int>(found[0]);
    } else if (found.empty()) {
      complaint = fmt::format(
          "the task has the {} {}, which the controller lacks; its nearest is {}", kind,
          io::excerpt(wanted[i]), io::excerpt(io::nearest(wanted[i], known).value_or("")));
    } else {
      complaint = fmt::format("the name {} does not tell one {} from another",
                              io::excerpt(wanted[i]), kind);
    }
  }
  return places;
}

}  // namespace

physics::Labels labels_of(neural::Policy const& policy) {
  return {
      policy.input_names, policy.output_names, policy.output_centre, policy.output_range, {}, {},
      policy.body_names};
}

neural::Policy with_labels(neural::Policy policy, physics::Labels const& labels) {
  policy.input_names = labels.observations;
  policy.output_names = labels.actions;
  policy.output_centre = labels.action_centre;
  policy.output_range = labels.action_range;
  policy.body_names = labels.body_genes;
  return policy;
}

Matching::Matching(physics::Labels const& controller, TaskSpec const& task) {
  physics::Labels const& own = task.labels;
  inputs = places_of(own.observations, controller.observations, task.observations, "observation",
                     complaint);
  outputs = places_of(own.actions, controller.actions, task.actions, "action", complaint);
  body = places_of(own.body_genes, controller.body_genes, task.body_genes, "body gene", complaint);
}

bool Matching::keeps_order() const {
  return std::is_sorted(inputs.begin(), inputs.end()) &&
         std::is_sorted(outputs.begin(), outputs.end()) && std::is_sorted(body.begin(), body.end());
}

void Matching::rearrange(std::vector<float>& genome, neural::Shape const& shape) const {
  std::vector<float> const old = genome;
  std::vector<int> features = inputs;
  for (int unit = 0; unit < shape.hidden; ++unit) features.push_back(shape.inputs + unit);
  auto const put = [&](std::vector<float> const& values, int place) {
    std::copy(values.begin(), values.end(), genome.begin() + place);
  };
  if (shape.cell == neural::Cell::sparse) {
    for (int gene = shape.link_sources(); gene < shape.readout(); ++gene) {
      auto const moved = std::find(features.begin(), features.end(), static_cast<int>(old[gene]));
      if (moved != features.end()) genome[gene] = static_cast<float>(moved - features.begin());
    }
  } else {
    for (int input = 0; input < shape.inputs; ++input) {
      std::copy_n(old.data() + shape.input_weights() + features[input] * shape.columns(),
                  shape.columns(), genome.data() + shape.input_weights() + input * shape.columns());
    }
  }
  for (int output = 0; output < shape.outputs; ++output) {
    put(gathered(&old[shape.readout() + outputs[output] * shape.features()], features),
        shape.readout() + output * shape.features());
  }
  put(gathered(&old[shape.readout_bias()], outputs), shape.readout_bias());
  put(gathered(old.data() + shape.genes(), body), shape.genes());
}

void Matching::convert_units(std::vector<float>& genome, neural::Shape const& shape,
                             physics::Labels const& from, physics::Labels const& to) const {
  if (from.action_range.empty() || to.action_range.empty()) return;
  for (int output = 0; output < shape.outputs; ++output) {
    int const earlier = outputs[output];
    float const factor = from.action_range.at(earlier) / to.action_range.at(output);
    float* const weights = &genome[shape.readout() + output * shape.features()];
    for (int feature = 0; feature < shape.features(); ++feature) weights[feature] *= factor;
    float& bias = genome[shape.readout_bias() + output];
    bias = factor * bias +
           (from.action_centre.at(earlier) - to.action_centre.at(output)) / to.action_range[output];
  }
}

}  // namespace yoke::evolution
