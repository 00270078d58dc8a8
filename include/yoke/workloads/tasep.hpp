#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "yoke/run/workload.hpp"

// The totally asymmetric exclusion process on open lattices, exact in continuous time.
namespace yoke::tasep {

// Reads the deck's tasep keys and plans a run. Throws InputError or SettingError for a bad deck.
run::Plan plan(io::Deck& deck, std::uint64_t seed);

enum class Start { bulk, empty, full, density };

// A batch of lattices: `replicas` for each pair of an alpha and a beta. A unit of time is one
// attempt for each site.
struct Model {
  static constexpr int max_sites = 100'000'000;
  static constexpr int max_footprint = 10'000;
  static constexpr double max_rate = 1e9;
  static constexpr double least_time = 1e-9;  // The least `time`, and the least `time` / `warmup`.
  static constexpr double max_time = 1e12;    // A double still resolves 1e-4 time units here.

  std::uint64_t seed = 1;
  int sites = 1000;
  int footprint = 1;  // Particles stay at least this many sites apart.
  int replicas = 1;
  std::vector<double> alphas = {0.33};
  std::vector<double> betas = {0.3};
  // The hop rate from each site but the last. Null means that all are 1.
  std::shared_ptr<std::vector<float> const> rates;
  Start start = Start::bulk;
  double start_density = 0;  // Particles per site, used with Start::density.
  double warmup = 0;
  double time = 10'000;  // The measured time, which follows the warm-up.
  int blocks = 0;  // The most blocks of measured time, from 8 to 128; 0 chooses by batch size.

  // The number of (alpha, beta) points, and each one's rates. Beta varies fastest.
  [[nodiscard]] int points() const { return static_cast<int>(alphas.size() * betas.size()); }
  [[nodiscard]] double alpha(int point) const { return alphas[point / betas.size()]; }
  [[nodiscard]] double beta(int point) const { return betas[point % betas.size()]; }

  // Whether the exact solution applies.
  [[nodiscard]] bool plain() const { return footprint == 1 && !rates; }
};

// How the work is cut up, which changes no result. Zeros let the backend choose.
struct Tiling {
  int sites = 0;
  int levels = 0;  // Levels that a tile advances between halo updates.
  // Runs the GPU kernel on the host too, which needs a thread for every 4 particles.
  bool teams = false;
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
  // Whether the means and errors can be taken as those of the stationary state.
  [[nodiscard]] bool stationary() const { return stationarity == Stationarity::stationary; }

  Estimate current, density;
  // The variance of the hops across a bond in the measured time, divided by that time.
  double current_variance = 0;
  bool drifting = false;  // The density is still changing, by more than its fluctuations.
  Stationarity stationarity = Stationarity::unresolved;
};

struct Measurement {
  std::vector<Point> points;
  std::vector<float> profile, profile_error;  // (point, site)
  std::int64_t hops = 0;                      // This includes the warm-up.
};

// Runs the model and measures it. Kokkos must be running. Throws SettingError for a bad model.
Measurement simulate(Model const& model, Tiling const& tiling = {});

struct Solution {
  double current = 0;
  std::vector<double> profile;
};

// Returns the exact stationary state of a plain lattice. It needs `sites`, `alpha` and `beta` to be
// positive, and does not check them.
Solution exact_solution(int sites, double alpha, double beta);

}  // namespace yoke::tasep
