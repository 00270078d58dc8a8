#pragma once

#include "genes.hpp"

// What the kinds of CMA-ES share. The rates and their symbols are in Hansen's tutorial (2016).
namespace yoke::search::cma {

enum Row { mean_row, variance_row, step_path_row, shape_path_row, state_rows };
enum Scalar { sigma_at, last_sigma_at, path_bias_at, path_open_at, scalar_count };

// Returns the weights of the better half of the population, by rank. They sum to 1.
std::vector<float> recombination_weights(int population);

struct Rates {
  // The covariance learns `speed` times as fast as a full one.
  Rates(double n, std::vector<float> const& weights, double speed);

  double genes, mass, step_path, step_gain, damping, shape_path, shape_gain, rank_one, rank_many;
  double normal_length;
};

struct Distribution {
  DeviceMatrix<float> state;
  DeviceVector<double> scalars;
  DeviceVector<float> spread;
};

// Starts the distribution about its mean, which is left as it is.
void start(Exec const& exec, Distribution const& distribution, float sigma);

// Returns the partial sums that adapt_step() needs.
DeviceVector<double> partials_for(Exec const& exec, Distribution const& distribution);

// Cumulative step-size adaptation, from the weighted mean of the better half's noise. Genes whose
// spread is 0 take no part.
void adapt_step(Exec const& exec, Distribution const& of, DeviceVector<float const> const& noise,
                DeviceVector<double> const& partials, Rates const& rates);

// CMA-ES with a diagonal covariance, on state and genomes that its owner holds.
class Diagonal {
 public:
  Diagonal(Exec const& exec, std::uint64_t seed, int population, int free_genes,
           Distribution distribution);

  // A row past the population gets the mean itself.
  void sample(DeviceMatrix<float> const& genomes, int generation) const;

  // Takes the fitness of the samples of that generation.
  void update(DeviceVector<double const> const& fitness, int generation) const;

 private:
  Exec exec_;
  std::uint64_t seed_;
  Rates rates_;
  DeviceVector<float> weights_;
  DeviceVector<int> order_;
  Distribution distribution_;
  DeviceMatrix<float> moments_;
  DeviceVector<double> partials_;
};

}  // namespace yoke::search::cma
