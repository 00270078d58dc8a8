#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "yoke/run/workload.hpp"

// The totally asymmetric exclusion process on open lattices and rings, exact in continuous time.
namespace yoke::tasep {

// Reads the deck's tasep keys and plans a run. Throws InputError or SettingError for a bad deck.
run::Plan plan(io::Deck& deck, std::uint64_t seed);

// A step fills the first half of an open lattice, and packs a ring's particles from site 1 on.
enum class Start { bulk, empty, full, density, step, given };

// A batch of lattices: `replicas` for each pair of an alpha and a beta. A unit of time is one
// attempt for each site.
struct Model {
  static constexpr int max_sites = 100'000'000;
  static constexpr int max_footprint = 10'000;
  static constexpr int max_event_footprint = 64;  // On a ring, with Langmuir kinetics, or on genes.
  static constexpr double max_rate = 1e9;
  static constexpr double least_time = 1e-9;  // The least `time`, and the least `time` / `warmup`.
  static constexpr double max_time = 1e12;    // A double still resolves 1e-4 time units here.

  std::uint64_t seed = 1;
  int sites = 1000;
  int footprint = 1;  // Particles stay at least this many sites apart.
  int replicas = 1;
  std::vector<double> alphas = {0.33};
  std::vector<double> betas = {0.3};
  bool ring = false;  // The last site leads to the first, and alpha and beta play no part.
  int particles = 0;  // Those on a ring at time 0.
  // Langmuir kinetics: the rates at which a site with room gains a particle, and a particle leaves.
  double attachment = 0;
  double detachment = 0;
  // The hop rate from each site but an open lattice's last. Null means that all are 1.
  std::shared_ptr<std::vector<float> const> rates;
  Start start = Start::bulk;
  double start_density = 0;  // Particles per site, used with Start::density.
  std::shared_ptr<std::vector<std::uint8_t> const> start_sites;  // 0 or 1, used with Start::given.
  // Bonds whose hops are counted against time, in ascending order. Bond b leaves site b, and bond 0
  // is the entry.
  std::vector<int> watch;
  double warmup = 0;
  double time = 10'000;  // The measured time, which follows the warm-up.
  int blocks = 0;  // The most blocks of measured time, from 8 to 128; 0 chooses by batch size.

  // The number of (alpha, beta) points, and each one's rates. Beta varies fastest.
  [[nodiscard]] int points() const { return static_cast<int>(alphas.size() * betas.size()); }
  [[nodiscard]] double alpha(int point) const { return alphas[point / betas.size()]; }
  [[nodiscard]] double beta(int point) const { return betas[point % betas.size()]; }

  // The rate across a bond.
  [[nodiscard]] double rate(int point, int bond) const {
    if (!ring && (bond == 0 || bond == sites)) return bond == 0 ? alpha(point) : beta(point);
    return rates ? (*rates)[(bond > 0 ? bond : sites) - 1] : 1;
  }

  [[nodiscard]] int bonds() const { return ring ? sites : sites + 1; }
  [[nodiscard]] bool langmuir() const { return attachment > 0 || detachment > 0; }

  // Whether exact_solution() applies, and whether all of a ring's states are equally likely.
  [[nodiscard]] bool plain() const { return footprint == 1 && !rates && !ring && !langmuir(); }
  [[nodiscard]] bool uniform_ring() const { return ring && !rates && !langmuir(); }
};

// The sweep is the faster method for a long time, but takes only open lattices that conserve
// particles. Where both apply they give the same bits.
enum class Method { automatic, sweep, events };

// How the work is cut up, which changes no result. Zeros let the backend choose.
struct Tiling {
  int sites = 0;
  int levels = 0;  // Levels that a tile advances between halo updates.
  // Runs the GPU kernel on the host too, which needs a thread for every 4 particles.
  bool teams = false;
  Method method = Method::automatic;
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
  // (point, site): the current out of each site. Only Langmuir kinetics lets it vary, and fills it.
  std::vector<float> currents, current_errors;
  std::vector<double> watch_times;
  std::vector<std::int64_t> watch_hops;  // (time, lattice, watched bond), since time 0.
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

// Returns the stationary current across a bond of a ring with all rates 1.
double exact_ring_current(int sites, int particles, int footprint = 1);

}  // namespace yoke::tasep
