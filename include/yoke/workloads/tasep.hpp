#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "yoke/run/workload.hpp"

// The totally asymmetric exclusion process on open lattices, exact in continuous time.
namespace yoke::tasep {

run::Plan plan(io::Deck& deck, std::uint64_t seed);

enum class Start { bulk, empty, full, density };

// A batch of lattices: `replicas` for each pair of an alpha and a beta. A unit of time is one
// attempt for each site.
struct Model {
  static constexpr int max_sites = 100'000'000;
  static constexpr int max_footprint = 10'000;
  static constexpr double max_rate = 1e9;
  static constexpr double least_time = 1e-9;  // For `time`, also as a share of the warm-up.
  static constexpr double max_time = 1e12;    // A double still resolves 1e-4 of a unit there.

  std::uint64_t seed = 1;
  int sites = 1000;
  int footprint = 1;  // Particles stay at least this many sites apart.
  int replicas = 1;
  std::vector<double> alphas = {0.33};
  std::vector<double> betas = {0.3};
  std::shared_ptr<std::vector<float> const> rates;  // From each site but the last; null: all 1.
  Start start = Start::bulk;
  double start_density = 0;  // For Start::density.
  double warmup = 0;
  double time = 10'000;  // Measured, after the warm-up.
  int blocks = 0;        // The most into which that is cut, from 8 to 128; 0: by the batch's size.

  // Points run through the betas for each alpha in turn.
  [[nodiscard]] int points() const { return static_cast<int>(alphas.size() * betas.size()); }
  [[nodiscard]] double alpha(int point) const { return alphas[point / betas.size()]; }
  [[nodiscard]] double beta(int point) const { return betas[point % betas.size()]; }

  // Whether the exact solution applies.
  [[nodiscard]] bool plain() const { return footprint == 1 && !rates; }
};

// How the work is cut up, which changes no result. Zeros let the backend choose.
struct Tiling {
  int sites = 0;
  int levels = 0;      // That a tile runs before it meets its neighbours again.
  bool teams = false;  // The GPU's kernel on the host too. It needs a thread for each 4 particles.
};

struct Estimate {
  double mean = 0;
  double error = 0;  // The truth is within it 68% of the time.
};

// Whether means and errors are those of the stationary state, and if not, why.
enum class Stationarity {
  stationary,
  start_shows,
  unresolved,  // The density drifts, or its fluctuations last for too much of the run.
  too_few_hops,
};

struct Point {
  [[nodiscard]] bool stationary() const { return stationarity == Stationarity::stationary; }

  Estimate current, density;
  double current_variance = 0;  // Of the hops across a bond in the measured time, over that time.
  bool drifting = false;        // The density is still changing, by more than its fluctuations.
  Stationarity stationarity = Stationarity::unresolved;
};

struct Measurement {
  std::vector<Point> points;
  std::vector<float> profile, profile_error;  // (point, site)
  std::int64_t hops = 0;                      // In the warm-up too.
};

// Runs the model and measures it. Kokkos must be running. Throws SettingError for a bad model.
Measurement simulate(Model const& model, Tiling const& tiling = {});

struct Solution {
  double current = 0;
  std::vector<double> profile;
};

// The stationary state of a plain lattice with positive rates.
Solution exact_solution(int sites, double alpha, double beta);

}  // namespace yoke::tasep
