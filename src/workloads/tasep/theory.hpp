#pragma once

#include "yoke/workloads/tasep.hpp"

// Time scales from the domain wall theory of Kolomeisky, Schuetz, Kolomeisky and Straley (1998).
// They use no function but the square root, so that every host gets the same bits from them.
namespace yoke::tasep {

// The shock between the entry's low density and the exit's high one, on a plain lattice. It makes
// a biased random walk. Lengths are in sites.
struct DomainWall {
  DomainWall(Model const& model, int point);

  // Whether its bias is too weak to hold it near one end.
  [[nodiscard]] bool roams() const { return 8 * current > bias * sites; }

  // The wall's contribution to the variance of the lattice's density, averaged over `time`.
  [[nodiscard]] double density_variance(double time) const;

  double sites;
  double jump;     // The density difference across the wall.
  double current;  // The mean of the currents on its two sides.
  double bias;     // The absolute difference between those currents.
};

// The time for a fluctuation to cross a plain lattice, L / |1 - 2 density|. It may be infinite.
double crossing_time(Model const& model, int point);

// What such fluctuations add to the variance of the density, averaged over the measured time.
double bulk_density_variance(Model const& model, int point);

// How a plain lattice forgets its start.
struct Relaxation {
  double travel;  // The time for the start's shock or rarefaction fan to cross the lattice.
  double decay;   // The time constant from then on.
  // If false, `decay` grows with L: in the maximal-current phase and near coexistence.
  bool driven;
};
Relaxation relaxation(Model const& model, int point);

// Returns travel + decay.
double relaxation_time(Model const& model, int point);

// The slowest decay time on a ring with all rates 1, from the gap of Gwa and Spohn (1992). It is 0
// if nothing can move.
double ring_relaxation_time(Model const& model);

// Whether the start is drawn from the stationary state, as a uniform ring's can be.
inline bool starts_stationary(Model const& model) {
  return model.uniform_ring() && model.start != Start::step && model.start != Start::given;
}

// The number of time constants until the start's bias is far below the error of all replicas.
double decays_to_forget(Model const& model);

// Estimates that need no phase diagram, for a footprint and rates. They leave out rates of 0.
class Bottleneck {
 public:
  explicit Bottleneck(Model const& model);

  // The current is below this, by a factor of about two at most.
  [[nodiscard]] double capacity(int point) const;

  // The time to fill the lattice at that current.
  [[nodiscard]] double filling_time(int point) const;

  // The relaxation time in the slowest case: a wall that diffuses over the whole lattice, unless
  // Langmuir kinetics renews the particles sooner.
  [[nodiscard]] double relaxation_time(int point) const;

 private:
  Model const& model_;
  // Sums of mean waits: for the bonds next to the entry, next to the exit, and the slowest between.
  double head_ = 0, tail_ = 0, slowest_ = 0;
  double lap_ = 0;  // The sum over all of a ring's bonds.
};

struct Durations {
  double warmup, time;
};

// Returns durations with which every point should be stationary, whatever they cost. This and the
// next function ignore the model's own warm-up and time.
Durations sufficient_durations(Model const& model);

// Returns the same, limited to about ten seconds on one core.
Durations default_durations(Model const& model);

// Returns durations for genes that all run for the same time, limited to about a minute on one
// core.
Durations default_gene_durations(std::vector<Model> const& genes);

}  // namespace yoke::tasep
