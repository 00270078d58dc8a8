#include "config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "theory.hpp"

namespace yoke::tasep {
namespace {

void read_start(io::Deck& deck, Model& model) {
  auto const start = deck.choice_or_real(
      "tasep.start", {"bulk", "empty", "full"}, {0, 1},
      "The sites at time 0. bulk is the phase's density, or empty with a footprint or rates.");
  bool const named = std::holds_alternative<int>(start);
  model.start = named ? static_cast<Start>(std::get<int>(start)) : Start::density;
  if (!named) model.start_density = std::get<double>(start);
}

// The times as the deck gives them, before defaults are filled in.
struct Times {
  std::optional<double> warmup;
  double attempts = 0, time = 0;
};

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

void set_times(io::Deck& deck, Model& model, Times const& times) {
  if (times.attempts > 0 && times.time > 0)
    deck.refuse("tasep.time", "0 or left out, beside tasep.attempts");
  Durations usual = default_durations(model);
  // A user who chooses a start wants to see the transient, so there is no default warm-up.
  if (model.start != Start::bulk) usual.warmup = 0;
  model.time = times.attempts > 0 ? times.attempts / model.sites
               : times.time > 0   ? times.time
                                  : usual.time;
  bool const fits = usual.warmup + model.time <= Model::max_time &&
                    usual.warmup * Model::least_time <= model.time;
  model.warmup = times.warmup.value_or(fits ? usual.warmup : 0);

  auto const show = [&](char const* key, double value, double usual_value) {
    deck.restate(key, fmt::format("{}", value));
    if (value == usual_value) deck.drop_stored(key);  // A resume need not report it as a change.
  };
  show("tasep.warmup", model.warmup, usual.warmup);
  if (times.attempts == 0) show("tasep.time", model.time, usual.time);
}

// Checks the settings that a deck can give in several ways, which declare() therefore cannot bind.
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

void check_rates(Model const& model) {
  auto const is_rate = [](double rate) { return rate >= 0 && rate <= Model::max_rate; };
  if (model.rates && (static_cast<int>(model.rates->size()) != model.sites - 1 ||
                      !std::all_of(model.rates->begin(), model.rates->end(), is_rate))) {
    throw SettingError("tasep.rates",
                       fmt::format("from 0 to {:g}, for each site but the last", Model::max_rate));
  }
}

void add_rates(std::vector<float> rates, Config& config) {
  Model& model = config.model;
  if (static_cast<int>(rates.size()) == model.sites) {
    if (rates.back() != 1 && rates.back() != static_cast<float>(model.betas[0])) {
      config.warnings.push_back(
          fmt::format("The last rate in tasep.rates, {}, is not used: particles leave the last "
                      "site at tasep.beta.",
                      rates.back()));
    }
    rates.pop_back();
  }
  model.rates = std::make_shared<std::vector<float> const>(std::move(rates));
  check_rates(model);
}

}  // namespace

void declare(io::Deck& deck, Model& model) {
  deck.bind("tasep.sites", model.sites, {1, Model::max_sites}, "The lattice's length, L.");
  deck.bind("tasep.alpha", model.alphas, {0, Model::max_rate},
            "The entry rate, in units of the bulk's hop rate.");
  deck.bind("tasep.beta", model.betas, {0, Model::max_rate},
            "The exit rate. Every alpha is run with every beta.");
  deck.bind("tasep.replicas", model.replicas, {1, 1'000'000'000},
            "Independent lattices. From 8 on, errors come from their scatter.");
  deck.bind("tasep.footprint", model.footprint, {1, Model::max_footprint},
            "The sites that a particle covers: 10 for a ribosome.");
  deck.require(model.footprint <= model.sites, "tasep.footprint",
               fmt::format("at most tasep.sites, which is {}", model.sites));
  deck.bind("tasep.blocks", model.blocks, {0, 128},
            "The most blocks of measured time, each ending in a snapshot; 0: by size.");
  deck.require(model.blocks == 0 || model.blocks >= 8, "tasep.blocks", "0, or from 8 to 128");
}

void check(Model const& model) {
  check_start_and_times(io::Deck::check(model), 0);
  check_rates(model);
}

Config read_config(io::Deck& deck, std::uint64_t seed, std::vector<float> rates) {
  Config config;
  Model& model = config.model;
  model.seed = seed;
  declare(deck, model);
  Times const times = read_times(deck);
  read_start(deck, model);
  auto const file =
      deck.paths("tasep.rates", 1, "A CSV file of each site's hop rate; empty: all 1.");
  deck.bind("tasep.tile", config.tiling.sites, {0, Model::max_sites},
            "Sites in a tile, as far as they fit; 0: by the device.", io::OnResume::free);
  deck.refuse_unknown_keys();

  if (!file.empty()) rates = read_rates(file[0], model.sites);
  if (!rates.empty()) add_rates(std::move(rates), config);
  set_times(deck, model, times);
  check_start_and_times(model, times.attempts);
  return config;
}

}  // namespace yoke::tasep
