#include "population.hpp"

#include "device_controllers.hpp"
#include "yoke/neural/normaliser.hpp"
#include "yoke/search/search.hpp"

namespace yoke::evolve {
namespace {

std::unique_ptr<search::Search> make_search(Exec const& exec, Config const& config,
                                            neural::Shape const& shape) {
  search::Problem const problem{
      config.seed,
      config.population,
      neural::initial_spread(shape, config.initial_scale),
      neural::step_spread(shape),
      {shape.links(), shape.link_weights(), shape.link_sources(), shape.features()}};
  return config.algorithm == Algorithm::es ? search::make_es(exec, problem, config.es)
                                           : search::make_ga(exec, problem, config.ga);
}

class DevicePopulation final : public Population {
 public:
  DevicePopulation(Config const& config, neural::Shape const& shape, Schedule const& schedule)
      : config_(config),
        shape_(shape),
        search_(make_search(exec_, config, shape)),
        normaliser_(exec_, shape.inputs),
        champion_(labelled(exec_, "yoke::evolve::champion"), 1, search_->genomes().extent(1)),
        champion_normaliser_(exec_, shape.inputs),
        tallies_(labelled(exec_, "yoke::evolve::tallies"), config.training_episodes(),
                 2 * shape.inputs),
        steps_(labelled(exec_, "yoke::evolve::steps"), config.training_episodes()),
        fitness_(labelled(exec_, "yoke::evolve::fitness"), config.population),
        controllers_(exec_, shape, schedule) {
    finish();
  }

  [[nodiscard]] int candidate() const override { return search_->candidate(); }
  [[nodiscard]] int group(int individual) const override { return search_->group(individual); }

  Controllers& controllers() override {
    controllers_.use({shape_, search_->genomes(), normaliser_.mean, normaliser_.scale, tallies_});
    return controllers_;
  }

  Controllers& champion_controllers() override {
    controllers_.use(
        {shape_, champion_, champion_normaliser_.mean, champion_normaliser_.scale, {}});
    return controllers_;
  }

  void crown() override {
    Kokkos::deep_copy(exec_, row(champion_, 0), row(search_->genomes(), candidate()));
    neural::copy(exec_, champion_normaliser_, normaliser_);
    finish();
  }

  [[nodiscard]] neural::Policy champion() const override {
    return {shape_, genome(champion_, 0), to_host(exec_, champion_normaliser_.mean),
            to_host(exec_, champion_normaliser_.scale)};
  }

  void advance(std::vector<double> const& fitness, std::vector<int> const& steps,
               int generation) override {
    to_device(exec_, fitness_, fitness);
    if (config_.normalise) {
      to_device(exec_, steps_, steps);
      neural::absorb(exec_, normaliser_, tallies_, steps_, config_.variance_floor);
    }
    search_->advance(fitness_, generation);
    finish();
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    save_genomes(checkpoint, "search", search_->state());
    save_normaliser(checkpoint, "search", normaliser_);
    save_genomes(checkpoint, "champion", champion_);
    save_normaliser(checkpoint, "champion", champion_normaliser_);
  }

  void load(io::Hdf5Reader const& checkpoint, int generation) override {
    load_genomes(checkpoint, "search", search_->state());
    load_normaliser(checkpoint, "search", normaliser_);
    load_genomes(checkpoint, "champion", champion_);
    load_normaliser(checkpoint, "champion", champion_normaliser_);
    search_->restore(generation);
    finish();
  }

 private:
  void finish() const {
    transfer::check_launches();
    exec_.fence();  // The cohorts' streams read the results next.
  }

  [[nodiscard]] DeviceVector<float> unpadded(DeviceMatrix<float> const& genomes,
                                             Index index) const {
    return Kokkos::subview(genomes, index, std::pair(0, shape_.genes()));
  }

  [[nodiscard]] std::vector<float> genome(DeviceMatrix<float> const& genomes, Index index) const {
    return to_host(exec_, unpadded(genomes, index));
  }

  void save_genomes(io::Hdf5Writer& file, std::string const& owner,
                    DeviceMatrix<float> const& genomes) const {
    std::size_t const genes = shape_.genes();
    file.write_rows<float>(
        {owner + "_genomes", {{"individual", genomes.extent(0)}, {"gene", genes}}},
        [&](std::size_t i) { return genome(genomes, static_cast<Index>(i)); });
  }

  void load_genomes(io::Hdf5Reader const& file, std::string const& owner,
                    DeviceMatrix<float> const& genomes) const {
    for (int i = 0; i < genomes.extent_int(0); ++i) {
      to_device(exec_, unpadded(genomes, i), file.read_row(owner + "_genomes", i));
    }
  }

  void save_normaliser(io::Hdf5Writer& file, std::string const& owner,
                       neural::Normaliser const& normaliser) const {
    io::Axis const input{"input", normaliser.mean.size()};
    file.write({owner + "_totals", {{"power", 3}, input}}, to_host(exec_, normaliser.totals));
    file.write({owner + "_mean", {input}}, to_host(exec_, normaliser.mean));
    file.write({owner + "_scale", {input}}, to_host(exec_, normaliser.scale));
  }

  void load_normaliser(io::Hdf5Reader const& file, std::string const& owner,
                       neural::Normaliser const& normaliser) const {
    to_device(exec_, normaliser.totals, file.read<double>(owner + "_totals"));
    to_device(exec_, normaliser.mean, file.read<float>(owner + "_mean"));
    to_device(exec_, normaliser.scale, file.read<float>(owner + "_scale"));
  }

  Exec exec_;
  Config config_;
  neural::Shape shape_;
  std::unique_ptr<search::Search> search_;
  neural::Normaliser normaliser_;
  DeviceMatrix<float> champion_;
  neural::Normaliser champion_normaliser_;
  DeviceMatrix<double> tallies_;
  DeviceVector<int> steps_;
  DeviceVector<double> fitness_;
  DeviceControllers controllers_;
};

}  // namespace

std::unique_ptr<Population> make_population(Config const& config, neural::Shape const& shape,
                                            Schedule const& schedule) {
  return std::make_unique<DevicePopulation>(config, shape, schedule);
}

double population_bytes(Config const& config, neural::Shape const& shape,
                        Schedule const& schedule) {
  constexpr int single_rows = 4;  // The mean, the champion and two spreads.
  double const rows =
      (config.algorithm == Algorithm::ga ? 2.0 : 1.0) * config.population + single_rows;
  double const genomes = rows * search::padded_genes(shape.genes()) * sizeof(float);
  double const tallies = 2.0 * config.training_episodes() * shape.inputs * sizeof(double);
  double const states = 1.0 * schedule.slots * search::padded_genes(shape.states()) * sizeof(float);
  return genomes + tallies + states;
}

}  // namespace yoke::evolve
