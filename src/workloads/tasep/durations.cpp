#include "durations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "theory.hpp"
#include "timeline.hpp"

namespace yoke::tasep {
namespace {

constexpr double least_default_time = 10'000;
constexpr double most_warmup_hops = 1e9;
constexpr double most_measured_hops = 4e9;

double two_digits(double time) {
  return std::stod(fmt::format("{:.1e}", std::min(time, 0.4 * Model::max_time)));
}

Durations sufficient_at(Model const& model, Bottleneck const& bottleneck, int point) {
  // More replicas have a smaller error, which the start's bias must stay below.
  double const decays = 5 + std::ilogb(model.replicas) / 2.0;
  bool const many = model.replicas >= enough_replicas;
  double const slowest = bottleneck.relaxation_time(point);
  Durations needed = {decays * slowest, (many ? 40 : 200) * slowest};
  if (model.plain()) {
    auto const [travel, decay, driven] = relaxation(model, point);
    double const crossing = driven ? crossing_time(model, point) : 0;
    needed = {2 * travel + (driven ? 4 : 1) * decays * decay,
              (many ? 10 : 120) * std::max(decay, crossing)};
    if (std::min(model.alpha(point), model.beta(point)) == 0) {
      needed.warmup = std::max(needed.warmup, 10 * bottleneck.filling_time(point) + 30);
    }
  }
  needed.time = std::max(needed.time, 200 / bottleneck.capacity(point));
  return needed;
}

}  // namespace

Durations sufficient_durations(Model const& model) {
  Bottleneck const bottleneck(model);
  Durations most = {1, 1};
  for (int point = 0; point < model.points(); ++point) {
    auto const [warmup, time] = sufficient_at(model, bottleneck, point);
    most = {std::max(most.warmup, warmup), std::max(most.time, time)};
  }
  return {two_digits(most.warmup), two_digits(most.time)};
}

Durations default_durations(Model const& model) {
  Bottleneck const bottleneck(model);
  double hop_rate = 0;
  double filling = 0;
  for (int point = 0; point < model.points(); ++point) {
    hop_rate += bottleneck.capacity(point) * (model.sites + 1.0) * model.replicas;
    filling = std::max(filling, bottleneck.filling_time(point));
  }
  Durations const needed = sufficient_durations(model);
  double const warmup = std::min(needed.warmup, most_warmup_hops / hop_rate);
  double const time = std::min(needed.time, most_measured_hops / hop_rate);
  // A warm-up that ends before the lattice has even filled would only cost time.
  return {warmup < std::min(needed.warmup, filling) ? 0 : two_digits(warmup),
          two_digits(std::max(time, least_default_time))};
}

}  // namespace yoke::tasep
