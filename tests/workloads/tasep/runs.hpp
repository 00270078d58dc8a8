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

inline Model ring(int sites, int particles, double time, int replicas = 1) {
  Model model = lattice(sites, 1, 1, time, replicas);
  model.ring = true;
  model.particles = particles;
  return model;
}

inline void set_rates(Model& model, std::vector<float> const& pattern) {
  std::vector<float> rates(model.ring ? model.sites : model.sites - 1);
  for (std::size_t i = 0; i < rates.size(); ++i) rates[i] = pattern[i % pattern.size()];
  model.rates = std::make_shared<std::vector<float> const>(rates);
}

inline Record record_of(Model const& model, Tiling const& tiling = {}) {
  return make_simulation(model, tiling)->run_out();
}

}  // namespace yoke::tasep
