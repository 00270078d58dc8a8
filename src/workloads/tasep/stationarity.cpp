#include "stationarity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "theory.hpp"

namespace yoke::tasep {
namespace {

// With fewer particles through a bond, the means are far from normal, and may be 0 ± 0.
constexpr double least_passages = 30;

bool has_closed_bond(Model const& model, int point) {
  return (!model.ring && (model.alpha(point) == 0 || model.beta(point) == 0)) ||
         (model.rates && std::count(model.rates->begin(), model.rates->end(), 0.0F) > 0);
}

// Whether no particle could move, in any replica, when the measurement began.
bool absorbed(Model const& model, Record const& record, int point) {
  for (int replica = 0; replica < model.replicas; ++replica) {
    std::int64_t const lattice = std::int64_t{point} * model.replicas + replica;
    int ahead = model.sites + model.footprint + 1;
    auto const occupied = [&](int site) {
      return record.occupied(0, record.layout.slot(lattice, site));
    };
    for (int site = model.footprint; model.ring && site > 0; --site) {
      if (occupied(site)) ahead = model.sites + site;
    }
    for (int site = model.sites; site > 0; --site) {
      if (!occupied(site)) continue;
      if (model.rate(point, site) > 0 && ahead - site > model.footprint) return false;
      ahead = site;
    }
    if (!model.ring && model.alpha(point) > 0 && ahead > model.footprint) return false;
  }
  return true;
}

// A start that is one standard deviation off biases the mean by exp(-warmup / decay) deviations.
// The standard error is one deviation over the root of the number of independent samples.
bool forgotten_in_theory(Model const& model, Relaxation const& times) {
  double const decay = times.driven ? 2 * times.decay : times.decay;
  double const waited = model.warmup - (times.travel > 0 ? 1.5 * times.travel + decay : 0);
  double const share = std::min(decay / model.time, 1.0);
  return waited >= 0 && model.replicas * share * std::exp(-2 * waited / decay) < 0.2;
}

// Whether blocks, with the least errors that theory sets, cover a plain lattice's fluctuations.
bool errors_hold_in_theory(Model const& model, int index, Point const& point,
                           Relaxation const& times) {
  DomainWall const wall(model, index);
  bool const many = model.replicas >= enough_replicas;
  if (many || model.time >= (times.driven ? 100 : 50) * times.decay) return true;
  return times.driven && !wall.roams() && !point.drifting && model.time >= 10 * times.decay &&
         3 * wall.density_variance(model.time) < bulk_density_variance(model, index);
}

// Returns nothing if theory cannot decide.
std::optional<Stationarity> test_by_theory(Model const& model, int index, Point const& point) {
  Relaxation const times = relaxation(model, index);
  if (forgotten_in_theory(model, times) && errors_hold_in_theory(model, index, point, times)) {
    return Stationarity::stationary;
  }
  if (times.travel + times.decay > model.warmup + 0.1 * model.time)
    return Stationarity::start_shows;
  // Theory knows these times better than one run does, which may look settled by chance.
  if (model.replicas < enough_replicas && model.time < 50 * times.decay)
    return Stationarity::unresolved;
  return std::nullopt;
}

Stationarity test_uniform_ring(Model const& model, bool start_known) {
  double const decay = ring_relaxation_time(model);
  if (!(start_known && starts_stationary(model)) && !forgotten_in_theory(model, {0, decay, false}))
    return Stationarity::start_shows;
  bool const errors_hold = model.replicas >= enough_replicas || model.time >= 50 * decay;
  return errors_hold ? Stationarity::stationary : Stationarity::unresolved;
}

bool start_shows(Model const& model, StationarityStats const& stats) {
  // After a long warm-up, an odd first snapshot is more likely to be chance.
  double const deviations = model.warmup >= 4 * stats.whole.time() ? 3.5 : 2.5;
  auto const shows = [&](Correlation const& part) { return part.start_shows(deviations); };
  return shows(stats.whole) || std::any_of(stats.parts.begin(), stats.parts.end(), shows);
}

// Samples that happen to be alike give too short a correlation time and too small an error at once,
// so runs that only just pass are those with errors too small. The fewer the samples, the longer a
// run must be, and the wider its errors near that length. benchmarks/tasep_coverage.py checks the
// factors in these two functions.
StationarityTest test_by_blocks(Model const& model, StationarityStats const& stats) {
  double const noise = 1 / std::sqrt(stats.whole.blocks());
  double const needed = 40 * stats.whole.time() * (1 + 4 * noise + 16 * noise * noise);
  double const widening = 1 + (1.5 + 8 * noise) * noise * std::min(needed / model.time, 1.0);
  if (start_shows(model, stats)) return {Stationarity::start_shows, widening};
  return {model.time >= needed ? Stationarity::stationary : Stationarity::unresolved, widening};
}

StationarityTest test_by_replicas(Model const& model, int index, StationarityStats const& stats) {
  if (start_shows(model, stats)) return {Stationarity::start_shows};
  double const memory = stats.whole.time();
  // Once the start is forgotten, the replicas' scatter gives valid errors however short the run.
  double const slowest = std::max(memory, Bottleneck(model).relaxation_time(index));
  if (model.warmup >= decays_to_forget(model) * slowest) return {Stationarity::stationary};
  double const needed = 12 * memory;
  if (model.time < needed) return {Stationarity::unresolved};
  return {Stationarity::stationary, 1 + 2.5 / model.replicas * needed / model.time};
}

std::string reason(Model const& model, Point const& point, int index) {
  switch (point.stationarity) {
    case Stationarity::too_few_hops:
      return "too few particles have passed through";
    case Stationarity::start_shows:
      if (model.plain() && model.warmup < relaxation_time(model, index)) {
        double const time = relaxation_time(model, index);
        return fmt::format(
            "the lattice needs a time of about {:.2g} ({:.3g} L) to forget its start", time,
            time / model.sites);
      }
      return "the start still shows in the means";
    default:
      return "the density drifts, or fluctuates too slowly for the run to average it";
  }
}

// Without a phase diagram the sufficient times are for the slowest case, which may be far off.
std::string advice(Model const& model) {
  if (starts_stationary(model) && model.replicas < enough_replicas)
    return fmt::format("Try tasep.replicas = {}, whose scatter gives sound errors.",
                       enough_replicas);
  auto [warmup, time] = sufficient_durations(model);
  if (!model.plain() && !model.uniform_ring()) {
    Durations const usual = default_durations(model);
    double const run = model.warmup + model.time;
    warmup = std::min(warmup, std::max(usual.warmup, 10 * run));
    time = std::min(time, std::max(usual.time, 30 * run));
  }
  if (model.warmup >= warmup) {
    double const longer = std::max(time, 4 * model.time);
    return fmt::format("Try tasep.time = {:.2g}, which --resume can extend this run to.",
                       std::min(longer, 0.9 * (Model::max_time - model.warmup)));
  }
  if (model.time >= time) return fmt::format("Try tasep.warmup = {:.2g}.", warmup);
  return fmt::format("Try tasep.warmup = {:.2g} and tasep.time = {:.2g}.", warmup, time);
}

}  // namespace

StationarityTest test_stationarity(Model const& model, Record const& record, int index,
                                   Point const& point, StationarityStats stats, bool start_known) {
  bool const jammed = model.ring && ring_relaxation_time(model) == 0;
  if (!model.langmuir() && (jammed || has_closed_bond(model, index))) {
    return {absorbed(model, record, index) ? Stationarity::stationary : Stationarity::start_shows};
  }
  bool const theory =
      model.plain() && start_known && model.start != Start::step && model.start != Start::given;
  // Stretches of a long lattice are independent for as long as no particle has crossed it.
  double const exposure = theory ? std::max<double>(model.time, model.sites) : model.time;
  // By the measured current alone, just those short runs would pass that are too high by chance.
  DomainWall const wall(model, index);
  double const current = std::min(point.current.mean, theory ? wall.current - wall.bias / 2 : 1);
  // Attachment and detachment keep a lattice changing where few particles pass.
  double const turnover = model.detachment * point.density.mean;
  if ((current + turnover) * exposure * model.replicas < least_passages)
    return {Stationarity::too_few_hops};
  if (model.uniform_ring()) return {test_uniform_ring(model, start_known)};
  if (model.ring && !model.langmuir()) {
    // The ring keeps its particles, so its slowest part stands for the whole.
    stats.whole = *std::max_element(
        stats.parts.begin(), stats.parts.begin() + std::min(lattice_parts, model.sites),
        [](Correlation const& one, Correlation const& other) { return one.time() < other.time(); });
  }
  if (auto const stationarity = theory ? test_by_theory(model, index, point) : std::nullopt)
    return {*stationarity};
  if (model.replicas >= enough_replicas) return test_by_replicas(model, index, stats);
  return test_by_blocks(model, stats);
}

std::vector<std::string> stationarity_warnings(Model const& model, Measurement const& measured,
                                               std::string const& among) {
  std::vector<int> points;
  for (int point = 0; point < model.points(); ++point) {
    if (!measured.points[point].stationary()) points.push_back(point);
  }
  if (points.empty()) return {};
  int const first = points[0];
  std::string const where =
      model.points() == 1
          ? among
          : fmt::format(" at {} of {} points, such as alpha {} and beta {}", points.size(),
                        model.points(), model.alpha(first), model.beta(first));
  return {
      fmt::format("The run is too short to be stationary{}: {}. The stationary values may lie "
                  "far outside its errors. {}",
                  where, reason(model, measured.points[first], first), advice(model))};
}

}  // namespace yoke::tasep
