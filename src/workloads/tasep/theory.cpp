#include "theory.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "start.hpp"

namespace yoke::tasep {
namespace {

constexpr double pi_squared = 9.87;

double square(double value) { return value * value; }
double current_at(double density) { return density * (1 - density); }
double finite_wait(double rate) { return rate > 1e-30 ? 1 / rate : 0; }

// Two lattices that share their clocks differ at a site only until it next attaches or detaches. A
// particle with a footprint can take another's place only after several have left.
double renewal_time(Model const& model) {
  double const rate = model.footprint == 1 ? model.attachment + model.detachment
                                           : model.detachment / model.footprint;
  return rate > 0 ? 1 / rate : std::numeric_limits<double>::infinity();
}

}  // namespace

DomainWall::DomainWall(Model const& model, int point) : sites(model.sites) {
  double const entry = std::min(model.alpha(point), 0.5);
  double const exit = std::min(model.beta(point), 0.5);
  jump = 1 - entry - exit;
  current = (current_at(entry) + current_at(exit)) / 2;
  bias = std::abs(current_at(entry) - current_at(exit));
}

// Each sum joins the exact limits for a reflected Brownian motion: free, and held at one end.
double DomainWall::density_variance(double time) const {
  if (jump == 0 || current == 0) return 0;
  double const spans = square(bias * sites / current);
  double const diffusion = current / jump / square(sites);
  return square(jump) / (12 + spans + time * diffusion * (60 + square(spans) / 4));
}

double crossing_time(Model const& model, int point) {
  double const speed = std::abs(1 - 2 * bulk_density(model.alpha(point), model.beta(point)));
  return speed > 0 ? model.sites / speed : std::numeric_limits<double>::infinity();
}

double bulk_density_variance(Model const& model, int point) {
  double const density = bulk_density(model.alpha(point), model.beta(point));
  double const crossings = model.time * std::abs(1 - 2 * density) / model.sites;
  double const averaged = crossings < 1 ? 1 - crossings / 3 : (1 - 1 / (3 * crossings)) / crossings;
  return density * (1 - density) / model.sites * averaged;
}

Relaxation relaxation(Model const& model, int point) {
  DomainWall const wall(model, point);
  double const sites = model.sites;
  double const diffusive = wall.current > 0 ? wall.jump / (pi_squared * wall.current) : 0;
  Relaxation const undriven = {0, 0.28 * sites * std::sqrt(sites) + diffusive * square(sites + 1),
                               false};
  if (wall.bias == 0) return undriven;

  double entry = std::min(model.alpha(point), 0.5);
  double exit = std::min(model.beta(point), 0.5);
  double start = start_density(model, point);
  if (entry < exit) {  // Holes in the low phase move as particles do in the high one.
    std::swap(entry, exit);
    start = 1 - start;
  }
  double const bulk = 1 - exit;
  Relaxation driven = {0, wall.jump * wall.current / square(wall.bias), true};
  if (start > bulk + 1e-9) {
    driven.travel = sites / (2 * bulk - 1);
  } else if (start < bulk - 1e-9) {
    double const inflow = current_at(std::max(start, 1 - entry));
    driven.travel = sites * (bulk - start) / (inflow - current_at(exit));
  }
  if (driven.decay >= undriven.decay) return undriven;
  driven.travel = std::min(driven.travel, undriven.decay);
  return driven;
}

double relaxation_time(Model const& model, int point) {
  Relaxation const times = relaxation(model, point);
  return times.travel + times.decay;
}

// With a footprint, the gaps between particles behave as those of a ring that is so much shorter.
double ring_relaxation_time(Model const& model) {
  double const places = model.sites - model.particles * (model.footprint - 1.0);
  double const spread = std::sqrt(current_at(model.particles / places));
  return spread > 0 ? places * std::sqrt(places) / (13 * spread) : 0;
}

double exact_ring_current(int sites, int particles, int footprint) {
  double const places = sites - particles * (footprint - 1.0);
  return places > 1 ? particles * (places - particles) / (places - 1) / sites : 0;
}

double decays_to_forget(Model const& model) { return 5 + std::ilogb(model.replicas) / 2.0; }

// A particle crosses footprint + 1 bonds before the next one can cross the first of them.
Bottleneck::Bottleneck(Model const& model) : model_(model) {
  int const bonds = model.ring ? model.sites : model.sites - 1;
  if (!model.rates) {
    lap_ = bonds;
    head_ = tail_ = std::min(model.footprint, bonds);
    slowest_ = std::min(model.footprint + 1, bonds);
    return;
  }
  auto const wait = [&](int bond) { return finite_wait((*model.rates)[bond]); };
  double window = 0;
  for (int bond = 0; bond < bonds; ++bond) {
    if (bond < model.footprint) head_ += wait(bond);
    if (bond >= bonds - model.footprint) tail_ += wait(bond);
    window += wait(bond) - (bond > model.footprint ? wait(bond - model.footprint - 1) : 0);
    slowest_ = std::max(slowest_, window);
    lap_ += wait(bond);
  }
}

double Bottleneck::capacity(int point) const {
  // Attachment feeds a lattice whatever its entry or its first particles.
  if (model_.attachment > 0) return 1 / std::max(slowest_, 1 / Model::max_rate);
  if (model_.ring) {
    int const holes = model_.sites - model_.particles * model_.footprint;
    int const movers = std::max(std::min(model_.particles, holes), 1);
    return 1 / std::max({slowest_, lap_ / movers, 1 / Model::max_rate});
  }
  return 1 / std::max({finite_wait(model_.alpha(point)) + head_, slowest_,
                       finite_wait(model_.beta(point)) + tail_, 1 / Model::max_rate});
}

double Bottleneck::filling_time(int point) const {
  double const filled =
      model_.ring && !model_.langmuir() ? model_.particles : 1.0 * model_.sites / model_.footprint;
  return std::min(filled / capacity(point), renewal_time(model_));
}

double Bottleneck::relaxation_time(int point) const {
  // A stretch of slow sites lets particles through at more even intervals, which slows the wall.
  double const evenness = model_.rates ? (model_.footprint + 1) / 2.0 : 1;
  double const wall =
      filling_time(point) * (2 + evenness * model_.sites / model_.footprint / pi_squared);
  return std::min(wall, renewal_time(model_));
}

}  // namespace yoke::tasep
