#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "theory.hpp"
#include "timeline.hpp"

namespace yoke::tasep {
namespace {

constexpr double least_default_time = 10'000;
constexpr double most_default_hops = 5e9;
constexpr double most_default_events = 1e9;

double two_digits(double time) {
  return std::stod(fmt::format("{:.1e}", std::min(time, 0.4 * Model::max_time)));
}

Durations sufficient_at(Model const& model, Bottleneck const& bottleneck, int point) {
  double const decays = decays_to_forget(model);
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
  if (model.uniform_ring()) {
    double const decay = ring_relaxation_time(model);
    needed = {starts_stationary(model) ? 0 : decays * decay, many ? 0 : 120 * decay};
  }
  needed.time = std::max(needed.time, 200 / bottleneck.capacity(point));
  return needed;
}

// Hops for each unit of time, or with Langmuir kinetics the rings of its clocks.
double event_rate(Model const& model, Bottleneck const& bottleneck, int point) {
  if (!model.langmuir()) return bottleneck.capacity(point) * (model.sites + 1.0) * model.replicas;
  double sum = model.ring ? 0 : model.alpha(point);
  for (int site = 1; site <= model.sites; ++site)
    sum += std::max(model.rate(point, site) + model.detachment, model.attachment);
  return sum * model.replicas;
}

// Many replicas need little measured time.
double warmup_share(Model const& model) { return model.replicas >= enough_replicas ? 0.7 : 0.15; }

}  // namespace

Durations sufficient_durations(Model const& model) {
  Bottleneck const bottleneck(model);
  Durations most = {starts_stationary(model) ? 0.0 : 1.0, 1};
  for (int point = 0; point < model.points(); ++point) {
    auto const [warmup, time] = sufficient_at(model, bottleneck, point);
    most = {std::max(most.warmup, warmup), std::max(most.time, time)};
  }
  return {two_digits(most.warmup), two_digits(most.time)};
}

Durations default_durations(Model const& model) {
  Bottleneck const bottleneck(model);
  double hop_rate = 0;
  double least_useful = 0;  // A warm-up shorter than this would only waste time.
  for (int point = 0; point < model.points(); ++point) {
    hop_rate += event_rate(model, bottleneck, point);
    double const filling = bottleneck.filling_time(point);
    least_useful = std::max(
        least_useful, model.plain() ? std::min(relaxation_time(model, point), filling) : filling);
  }
  Durations const needed = sufficient_durations(model);
  bool const by_events = model.ring || model.langmuir();
  double const affordable = (by_events ? most_default_events : most_default_hops) / hop_rate;
  double warmup = std::min(needed.warmup, warmup_share(model) * affordable);
  if (warmup < std::min(needed.warmup, least_useful)) warmup = 0;
  double const time = std::min(needed.time, affordable - warmup);
  // Clocks ring at the rates that they are given, however high those are.
  double const least =
      model.langmuir() ? std::min(least_default_time, 10 * affordable) : least_default_time;
  return {two_digits(warmup), two_digits(std::max(time, least))};
}

Durations default_gene_durations(std::vector<Model> const& genes) {
  double hop_rate = 0;
  Durations needed = {0, 0};
  for (Model const& gene : genes) {
    hop_rate += event_rate(gene, Bottleneck(gene), 0);
    auto const [warmup, time] = sufficient_durations(gene);
    needed = {std::max(needed.warmup, warmup), std::max(needed.time, time)};
  }
  double const affordable = most_default_hops / hop_rate;
  double const warmup = std::min(needed.warmup, warmup_share(genes[0]) * affordable);
  return {two_digits(warmup), two_digits(std::min(needed.time, affordable - warmup))};
}

}  // namespace yoke::tasep
