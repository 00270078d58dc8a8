#pragma once

#include "workloads/tasep/measure.hpp"
#include "workloads/tasep/simulation.hpp"

namespace yoke::tasep {

inline Model lattice(int sites, double alpha, double beta, double time, int replicas = 1) {
  Model model;
  model.sites = sites;
  model.alphas = {alpha};
  model.betas = {beta};
  model.time = time;
  model.replicas = replicas;
  return model;
}

inline void set_rates(Model& model, std::vector<float> const& pattern) {
  std::vector<float> rates(model.sites - 1);
  for (std::size_t i = 0; i < rates.size(); ++i) rates[i] = pattern[i % pattern.size()];
  model.rates = std::make_shared<std::vector<float> const>(rates);
}

inline Record record_of(Model const& model, Tiling const& tiling = {}) {
  return make_simulation(model, tiling)->run_out();
}

}  // namespace yoke::tasep
