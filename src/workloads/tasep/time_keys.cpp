#include "time_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "theory.hpp"

namespace yoke::tasep {

void show(io::Deck& deck, char const* key, double value, double usual) {
  deck.restate(key, fmt::format("{}", value));
  if (value == usual) deck.drop_stored(key);  // A resume need not report it as a change.
}

Times read_times(io::Deck& deck) {
  deck.alternatives("tasep.time", "tasep.attempts");
  Times times;
  auto const warmup = deck.choice_or_real(
      "tasep.warmup", {"auto"}, {0, Model::max_time},
      "Time before the measurement, in attempts for each site. auto: until a bulk start is "
      "forgotten, and 0 with another start.");
  if (std::holds_alternative<double>(warmup)) times.warmup = std::get<double>(warmup);
  times.attempts =
      deck.real("tasep.attempts", 0, {0, Model::max_time * Model::max_sites},
                "The measured time, in attempts on a lattice; 0: see time.", io::OnResume::free);
  times.time = deck.real(
      "tasep.time", 0, {0, Model::max_time},
      "The measured time, which may only grow; 0: see attempts, or else enough for sound errors.",
      io::OnResume::free);
  return times;
}

void set_times(io::Deck& deck, Config& config, Times const& times) {
  Model& model = config.model;
  if (times.attempts > 0 && times.time > 0)
    deck.refuse("tasep.time", "0 or left out, beside tasep.attempts");
  if (times.attempts > 0 && !config.genes.empty())
    deck.refuse("tasep.attempts", "left out beside tasep.sequence: give tasep.time");
  Durations usual =
      config.genes.empty() ? default_durations(model) : default_gene_durations(config.models());
  // A user who chooses a start wants to see the transient, so there is no default warm-up.
  if (model.start != Start::bulk) usual.warmup = 0;
  model.time = times.attempts > 0 ? times.attempts / model.sites
               : times.time > 0   ? times.time
                                  : usual.time;
  bool const fits = usual.warmup + model.time <= Model::max_time &&
                    usual.warmup * Model::least_time <= model.time;
  model.warmup = times.warmup.value_or(fits ? usual.warmup : 0);

  for (Gene& gene : config.genes) {
    gene.model.warmup = model.warmup;
    gene.model.time = model.time;
  }
  show(deck, "tasep.warmup", model.warmup, usual.warmup);
  if (times.attempts == 0) show(deck, "tasep.time", model.time, usual.time);
}

void check_start_and_times(Model const& model, double attempts) {
  auto const require = [](bool met, char const* key, double value, std::string const& allowed) {
    if (!met) throw SettingError(key, allowed, fmt::to_string(value));
  };
  require(model.start_density >= 0 && model.start_density * model.footprint <= 1, "tasep.start",
          model.start_density,
          fmt::format("at most 1 / tasep.footprint, which is {:g}", 1.0 / model.footprint));
  require(model.warmup == 0 || model.warmup >= Model::least_time, "tasep.warmup", model.warmup,
          fmt::format("0, or {:g} or more", Model::least_time));
  double const least = Model::least_time * std::max(model.warmup, 1.0);
  double const most = Model::max_time - model.warmup;
  require(most >= least, "tasep.warmup", model.warmup, fmt::format("below {:g}", Model::max_time));
  double const unit = attempts > 0 ? model.sites : 1;
  require(model.time >= least && model.time <= most, attempts > 0 ? "tasep.attempts" : "tasep.time",
          model.time, fmt::format("from {:g} to {:g}", least * unit, most * unit));
}

}  // namespace yoke::tasep
