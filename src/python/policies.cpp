#include <nanobind/stl/filesystem.h>

#include "bindings.hpp"
#include "yoke/neural/policy.hpp"

namespace yoke::python {
namespace {

using neural::Policy;

// Each row of observations has a row of `states`, which it updates.
NumpyArray<float> act(Policy const& policy, HostArray<float const> const& observations,
                      HostArray<float> const& states) {
  neural::Shape const& shape = policy.shape;
  std::size_t const rows = observations.size() / shape.inputs;
  require(observations.size() == rows * shape.inputs && states.size() == rows * shape.states(),
          "the observations or the states do not fit the policy");
  std::vector<float> actions(rows * shape.outputs);
  {
    nb::gil_scoped_release const released;
    for (std::size_t row = 0; row < rows; ++row) {
      float* const action = &actions[row * shape.outputs];
      neural::forward({shape, policy.genome.data(), policy.mean.data(), policy.scale.data()},
                      observations.data() + row * shape.inputs,
                      states.data() + row * shape.states(), action);
      for (int i = 0; i < shape.outputs; ++i) action[i] = policy.in_own_units(i, action[i]);
    }
  }
  return array_of(std::move(actions));
}

}  // namespace

void bind_policies(nb::module_& module) {
  nb::class_<Policy>(module, "Policy")
      .def_static("read", neural::read_policy)
      .def("text", neural::policy_text)
      .def_prop_ro("states", [](Policy const& policy) { return policy.shape.states(); })
      .def("act", act);
}

}  // namespace yoke::python
