#include "stationarity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "start.hpp"

namespace yoke::tasep {
namespace {

double current_at(double density) { return density * (1 - density); }

bool too_short_in_theory(Model const& model, int point) {
  bool const closed = model.alpha(point) == 0 && model.beta(point) == 0;
  return model.plain() && !closed &&
         relaxation_time(model, point) > model.warmup + 0.1 * model.time;
}

}  // namespace

// By the motion of the wall between a low and a high density.
double relaxation_time(Model const& model, int point) {
  double entry = std::min(model.alpha(point), 0.5);
  double exit = std::min(model.beta(point), 0.5);
  double start = start_density(model, point);
  if (entry < exit) {  // Holes in the low phase move as particles do in the high one.
    std::swap(entry, exit);
    start = 1 - start;
  }
  double const sites = model.sites;
  double const wall = 1 - entry - exit;
  double const mean_current = (current_at(entry) + current_at(exit)) / 2;
  constexpr double pi_squared = 9.87;
  double const undriven =
      0.28 * std::pow(sites, 1.5) + sites * sites * wall / (pi_squared * mean_current);
  if (entry == exit) return undriven;

  double const bulk = 1 - exit;
  double const surplus = current_at(entry) - current_at(exit);
  double driven = wall * mean_current / (surplus * surplus);
  if (std::abs(start - bulk) * std::sqrt(sites) > 1) {
    double const inflow = current_at(std::max(start, 1 - entry));
    driven += start > bulk ? sites / (2 * bulk - 1)
                           : sites * (bulk - start) / (inflow - current_at(exit));
  }
  return std::min(driven, undriven);
}

bool unsettled(Model const& model, Measurement const& measured, int point) {
  return measured.points[point].drifting || too_short_in_theory(model, point);
}

std::vector<std::string> stationarity_warnings(Model const& model, Measurement const& measured) {
  std::vector<int> points;
  for (int point = 0; point < model.points(); ++point) {
    if (unsettled(model, measured, point)) points.push_back(point);
  }
  if (points.empty()) return {};
  int const first = points[0];
  std::string const where =
      model.points() == 1
          ? ""
          : fmt::format(" at {} of {} points, such as alpha {} and beta {}", points.size(),
                        model.points(), model.alpha(first), model.beta(first));
  std::string reason = "the density is still drifting";
  if (too_short_in_theory(model, first)) {
    double const time = relaxation_time(model, first);
    reason = fmt::format("the lattice needs a time of about {:.2g} ({:.3g} L) to forget its start",
                         time, time / model.sites);
  }
  return {fmt::format("The run is too short to be stationary{}: {}. Raise tasep.warmup.", where,
                      reason)};
}

}  // namespace yoke::tasep
