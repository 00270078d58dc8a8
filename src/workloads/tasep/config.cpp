#include "config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"
#include "start.hpp"
#include "time_keys.hpp"
#include "timeline.hpp"

namespace yoke::tasep {
namespace {

// Returns the file, if tasep.start names one.
io::Path read_start_key(io::Deck& deck, Model& model) {
  auto const start = deck.setting(
      "tasep.start", {"bulk", "empty", "full", "step"}, {0, 1},
      "The sites at time 0: a density, a file, or a word. bulk is the phase's density if theory "
      "gives it, and on a ring any arrangement. step fills the first half.");
  constexpr std::array named = {Start::bulk, Start::empty, Start::full, Start::step};
  model.start = Start::given;
  if (auto const* const word = std::get_if<int>(&start)) model.start = named.at(*word);
  if (auto const* const density = std::get_if<double>(&start)) {
    model.start = Start::density;
    model.start_density = *density;
  }
  return model.start == Start::given ? std::get<io::Path>(start) : io::Path();
}

void read_watch(io::Deck& deck, Model& model) {
  constexpr std::size_t most = 1000;
  for (std::string const& word : deck.words(
           "tasep.watch",
           "Bonds whose hops are counted against time. Bond b leaves site b; 0 is the entry.")) {
    auto const bond = io::parse_whole_number(word).value_or(-1);
    model.watch.push_back(static_cast<int>(std::clamp<std::int64_t>(bond, -1, model.sites + 1)));
  }
  std::sort(model.watch.begin(), model.watch.end());
  model.watch.erase(std::unique(model.watch.begin(), model.watch.end()), model.watch.end());
  deck.require(model.watch.size() <= most, "tasep.watch", fmt::format("at most {} bonds", most));
}

// On a ring, a start other than bulk and step says how many particles there are.
void count_particles(io::Deck& deck, Model& model) {
  int const most = model.sites / model.footprint;
  int const asked = model.particles;
  int usual = std::max(most / 2, 1);
  if (model.start == Start::bulk || model.start == Start::step) {
    model.particles = asked > 0 ? asked : usual;
  } else {
    double const implied = std::round(start_density(model, 0) * model.sites);
    model.particles = usual = std::min(static_cast<int>(implied), most);
    if (asked > 0 && asked != usual)
      deck.refuse("tasep.particles", fmt::format("left out, since tasep.start gives {}", usual));
  }
  show(deck, "tasep.particles", model.particles, usual);
}

// Footprint, alpha and beta have other defaults for genes, the last two in the table's units.
void set_gene_defaults(io::Deck& deck, Model& model, CodonRates const& rates) {
  double sum = 0;
  float fastest = 0;
  for (auto const& [codon, rate] : rates) {
    sum += rate;
    fastest = std::max(fastest, rate);
  }
  auto const set = [&](char const* key, auto& value, double usual) {
    usual = std::stod(fmt::format("{:.2g}", usual));
    if (!deck.has(key) && deck.stored() == nullptr) value = usual;
    show(deck, key, value, usual);
  };
  set("tasep.footprint", model.footprint, ribosome_footprint);
  set("tasep.alpha", model.alphas[0], sum / static_cast<double>(rates.size()) / 100);
  set("tasep.beta", model.betas[0], fastest);
}

struct Files {
  io::Path start;
  std::vector<io::Path> rates, sequence, initiation;
};

void add_genes(io::Deck& deck, Files const& files, Config& config) {
  Model& model = config.model;
  auto const require = [&](bool met, char const* key, std::string const& allowed) {
    if (!met) deck.refuse(key, allowed + ", beside tasep.sequence");
  };
  require(!files.rates.empty(), "tasep.rates", "a table of codons and their rates");
  require(!model.ring, "tasep.boundary", "\"open\"");
  require(model.alphas.size() == 1, "tasep.alpha", "one number (yoke sweep runs several)");
  require(model.betas.size() == 1, "tasep.beta", "one number (yoke sweep runs several)");
  require(model.watch.empty(), "tasep.watch", "empty");
  require(model.start != Start::given, "tasep.start", "a word or a density");
  require(model.footprint <= Model::max_event_footprint, "tasep.footprint",
          fmt::format("at most {}", Model::max_event_footprint));
  deck.mark_unused("tasep.sites", "each gene has a site for each codon");
  std::map<std::string, double> initiation;
  if (!files.initiation.empty()) initiation = read_initiation_rates(files.initiation[0]);
  CodonRates const rates = read_codon_rates(files.rates[0]);
  set_gene_defaults(deck, model, rates);
  config.genes = read_genes(files.sequence[0], model, rates, initiation);
  if (model.blocks > 0 || model.replicas >= enough_replicas) return;
  // Each gene is judged by its own blocks, so they deserve more memory than a batch's.
  double sites = 0;
  for (Gene const& gene : config.genes) sites += 1.0 * gene.model.sites * model.replicas;
  model.blocks = static_cast<int>(std::clamp(1.5e8 / sites, 8.0, 64.0));
  for (Gene& gene : config.genes) gene.model.blocks = model.blocks;
}

void check_rates(Model const& model) {
  int const count = model.ring ? model.sites : model.sites - 1;
  auto const is_rate = [](double rate) { return rate >= 0 && rate <= Model::max_rate; };
  if (model.rates && (static_cast<int>(model.rates->size()) != count ||
                      !std::all_of(model.rates->begin(), model.rates->end(), is_rate))) {
    throw SettingError("tasep.rates",
                       fmt::format("from 0 to {:g}, for each site{}", Model::max_rate,
                                   model.ring ? "" : " but the last"));
  }
}

void check_sites(Model const& model) {
  auto const& watch = model.watch;
  if (!watch.empty() &&
      (watch.front() < 0 || watch.back() > model.sites ||
       std::adjacent_find(watch.begin(), watch.end(), std::greater_equal()) != watch.end())) {
    throw SettingError("tasep.watch", fmt::format("bonds from 0 to {}", model.sites));
  }
  if (model.start != Start::given) return;
  auto const& sites = model.start_sites;
  if (!sites || static_cast<int>(sites->size()) != model.sites ||
      *std::max_element(sites->begin(), sites->end()) > 1)
    throw SettingError("tasep.start", "a 0 or a 1 for each site");
  if (auto const site = first_overlap(model, sites->data())) {
    throw SettingError("tasep.start",
                       fmt::format("particles at least tasep.footprint apart, which the one at "
                                   "site {} is not",
                                   *site));
  }
}

void add_rates(std::vector<float> rates, Config& config) {
  Model& model = config.model;
  if (!model.ring && static_cast<int>(rates.size()) == model.sites) {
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

void add_sites(io::Deck& deck, Files const& files, SiteArrays arrays, Config& config) {
  Model& model = config.model;
  if (!files.rates.empty()) arrays.rates = read_rates(files.rates[0], model.sites, model.ring);
  if (!arrays.rates.empty()) add_rates(std::move(arrays.rates), config);
  if (!files.start.empty()) arrays.start = read_start(files.start, model.sites);
  if (!arrays.start.empty()) {
    model.start = Start::given;
    model.start_sites = std::make_shared<std::vector<std::uint8_t> const>(std::move(arrays.start));
  }
  if (deck.keys_only() && model.start == Start::given) model.start = Start::bulk;
  check_sites(model);
  if (!model.ring) return;
  if (!deck.keys_only()) count_particles(deck, model);
  deck.mark_unused("tasep.alpha", "a ring has no entry");
  deck.mark_unused("tasep.beta", "a ring has no exit");
}

}  // namespace

void declare(io::Deck& deck, Model& model) {
  deck.bind("tasep.sites", model.sites, {1, Model::max_sites}, "The lattice's length, L.");
  deck.bind_choice("tasep.boundary", model.ring, {"open", "ring"},
                   "A ring's last site leads to its first.");
  deck.bind("tasep.particles", model.particles, {0, Model::max_sites},
            "On a ring; 0: as many as tasep.start gives, or else half of those that fit.");
  deck.bind("tasep.alpha", model.alphas, {0, Model::max_rate},
            "The entry rate, in units of the bulk's hop rate.");
  deck.bind("tasep.beta", model.betas, {0, Model::max_rate},
            "The exit rate. Every alpha is run with every beta.");
  deck.bind("tasep.attachment", model.attachment, {0, Model::max_rate},
            "The rate at which each site that has room gains a particle.");
  deck.bind("tasep.detachment", model.detachment, {0, Model::max_rate},
            "The rate at which each particle leaves the lattice, wherever it is.");
  deck.bind("tasep.replicas", model.replicas, {1, 1'000'000'000},
            "Independent lattices. From 8 on, errors come from their scatter.");
  deck.bind("tasep.footprint", model.footprint, {1, Model::max_footprint},
            "The sites that a particle covers: 10 for a ribosome.");
  deck.require(model.footprint <= model.sites, "tasep.footprint",
               fmt::format("at most tasep.sites, which is {}", model.sites));
  deck.require(model.footprint <= Model::max_event_footprint || !(model.ring || model.langmuir()),
               "tasep.footprint",
               fmt::format("at most {} on a ring, or with attachment or detachment",
                           Model::max_event_footprint));
  deck.require(model.ring || model.particles == 0, "tasep.particles",
               "left out, unless tasep.boundary is \"ring\"");
  deck.require(model.particles <= model.sites / model.footprint, "tasep.particles",
               fmt::format("at most {}, which fill the ring", model.sites / model.footprint));
  deck.require(!model.ring || model.points() == 1,
               model.alphas.size() > 1 ? "tasep.alpha" : "tasep.beta",
               "left out, since a ring has no ends");
  deck.bind("tasep.blocks", model.blocks, {0, 128},
            "The most blocks of measured time, each ending in a snapshot; 0: by size.");
  deck.require(model.blocks == 0 || model.blocks >= 8, "tasep.blocks", "0, or from 8 to 128");
}

void check(Model const& model) {
  check_start_and_times(io::Deck::check(model), 0);
  check_rates(model);
  check_sites(model);
  if (model.ring && model.start == Start::given &&
      std::count(model.start_sites->begin(), model.start_sites->end(), 1) != model.particles)
    throw SettingError("tasep.particles", "the number in tasep.start");
}

std::vector<Model> Config::models() const {
  std::vector<Model> all;
  for (Gene const& gene : genes) all.push_back(gene.model);
  return genes.empty() ? std::vector{model} : all;
}

Config read_config(io::Deck& deck, std::uint64_t seed, SiteArrays arrays) {
  Config config;
  Model& model = config.model;
  model.seed = seed;
  declare(deck, model);
  Times const times = read_times(deck);
  Files const files = {
      read_start_key(deck, model),
      deck.paths(
          "tasep.rates", 1,
          "A CSV file of each site's hop rate, or with a sequence each codon's; empty: all 1."),
      deck.paths("tasep.sequence", 1,
                 "A FASTA file of genes, each of which is a lattice of codons."),
      deck.paths("tasep.initiation", 1, "A CSV file of each gene's own alpha.")};
  read_watch(deck, model);
  deck.bind("tasep.tile", config.tiling.sites, {0, Model::max_sites},
            "Sites in a tile, as far as they fit; 0: by the device.", io::OnResume::free);
  deck.refuse_unknown_keys();

  if (!files.sequence.empty()) {
    add_genes(deck, files, config);
  } else {
    if (!files.initiation.empty())
      deck.refuse("tasep.initiation", "left out without tasep.sequence");
    add_sites(deck, files, std::move(arrays), config);
  }
  set_times(deck, config, times);
  check_start_and_times(model, times.attempts);
  return config;
}

}  // namespace yoke::tasep
