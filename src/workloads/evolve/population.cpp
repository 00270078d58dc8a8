#include "population.hpp"

#include "device_controllers.hpp"
#include "niches.hpp"
#include "yoke/neural/normaliser.hpp"
#include "yoke/neural/series.hpp"
#include "yoke/search/search.hpp"

namespace yoke::evolve {
namespace {

std::unique_ptr<search::Search> make_search(Exec const& exec, Setup const& setup,
                                            std::uint64_t seed) {
  Config const& config = setup.config;
  neural::Shape const shape = setup.shape();
  search::Problem problem{
      seed,
      config.population,
      neural::initial_spread(shape, config.initial_scale),
      neural::step_spread(shape),
      {shape.links(), shape.link_weights(), shape.link_sources(), shape.features()},
      setup.founders.genomes};
  problem.initial_spread.resize(setup.genes(), 0);
  problem.step_spread.resize(setup.genes(), 1);
  if (config.algorithm == Algorithm::es) return search::make_es(exec, problem, config.es);
  if (config.algorithm == Algorithm::ga) return search::make_ga(exec, problem, config.ga);
  if (config.algorithm == Algorithm::cma) return search::make_cma(exec, problem, config.cma);
  return search::make_archive(exec, problem, config.archive);
}

// Some columns of every row, on the host.
std::vector<float> columns_of(Exec const& exec, DeviceMatrix<float const> const& genomes, int first,
                              int count) {
  if (count == 0) return {};
  DeviceMatrix<float> const packed(labelled(exec, "yoke::evolve::packed"), genomes.extent(0),
                                   count);
  Kokkos::deep_copy(exec, packed,
                    Kokkos::subview(genomes, Kokkos::ALL, std::pair(first, first + count)));
  return to_host(exec, packed);
}

// A recording on the device, with room for a rollout's readings.
class DeviceRecording {
 public:
  DeviceRecording(Exec const& exec, std::shared_ptr<Recording const> recording, int most_trials)
      : recording_(std::move(recording)),
        series_{borrowed(exec, "yoke::evolve::inputs", recording_->readings().inputs.values),
                borrowed(exec, "yoke::evolve::targets", recording_->scaled_targets()),
                borrowed(exec, "yoke::evolve::weights", recording_->weights())},
        readings_(labelled(exec, "yoke::evolve::readings"), most_trials),
        errors_(labelled(exec, "yoke::evolve::errors"), most_trials) {}

  [[nodiscard]] std::vector<Outcome> read(Exec const& exec, DeviceControllers const& controllers,
                                          std::vector<Trial> const& trials) const {
    std::vector<neural::Reading> readings;
    readings.reserve(trials.size());
    int longest = 0;
    for (Trial const& trial : trials) {
      neural::Window const window = recording_->windows().of(trial.id);
      readings.push_back({trial.genome, trial.tally, window});
      longest = std::max(longest, window.end - window.first);
    }
    std::pair const used(std::size_t{0}, trials.size());
    to_device(exec, Kokkos::subview(readings_, used), readings);
    neural::read_series(exec, controllers.networks(), controllers.device_slots(), series_,
                        Kokkos::subview(readings_, used), longest, Kokkos::subview(errors_, used));
    transfer::check_launches();
    auto const errors = to_host(exec, Kokkos::subview(errors_, used));
    std::vector<Outcome> outcomes(trials.size());
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      neural::Window const window = readings[i].window;
      outcomes[i] = {Recording::reward(window, errors[i]), window.end - window.first,
                     physics::Ending::out_of_time};
      outcomes[i].fingerprint = window.first;
    }
    return outcomes;
  }

 private:
  std::shared_ptr<Recording const> recording_;
  neural::Series series_;
  DeviceVector<neural::Reading> readings_;
  DeviceVector<double> errors_;
};

class DevicePopulation final : public Population {
 public:
  DevicePopulation(Setup const& setup, std::uint64_t seed)
      : config_(setup.config),
        shape_(setup.shape()),
        genes_(setup.genes()),
        search_(make_search(exec_, setup, seed)),
        archive_(dynamic_cast<search::Archive*>(search_.get())),
        normaliser_(exec_, shape_.inputs),
        champion_(labelled(exec_, "yoke::evolve::champion"), 1, search_->genomes().extent(1)),
        champion_normaliser_(exec_, shape_.inputs),
        tallies_(labelled(exec_, "yoke::evolve::tallies"), config_.training_episodes(),
                 2 * shape_.inputs),
        steps_(labelled(exec_, "yoke::evolve::steps"), config_.training_episodes()),
        fitness_(labelled(exec_, "yoke::evolve::fitness"), config_.population),
        controllers_(exec_, shape_, config_.schedule) {
    Founders const& founders = setup.founders;
    if (!founders.totals.empty()) to_device(exec_, normaliser_.totals, founders.totals);
    if (!founders.mean.empty()) {
      to_device(exec_, normaliser_.mean, founders.mean);
      to_device(exec_, normaliser_.scale, founders.scale);
    }
    if (setup.source.on_device())
      recording_.emplace(exec_, setup.source.recording, longest_rollout(setup));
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

  std::vector<Outcome> read(std::vector<Trial> const& trials) override {
    return recording_.value().read(exec_, controllers_, trials);
  }

  [[nodiscard]] std::vector<double> tallies() const override { return to_host(exec_, tallies_); }
  void set_tallies(std::vector<double> const& tallies) override {
    to_device(exec_, tallies_, tallies);
  }

  [[nodiscard]] std::vector<float> bodies() const override {
    return columns_of(exec_, search_->genomes(), shape_.genes(), genes_ - shape_.genes());
  }

  [[nodiscard]] std::vector<double> elite_fitness() const override {
    return archive_ == nullptr ? std::vector<double>() : to_host(exec_, archive_->scalars());
  }

  [[nodiscard]] Elites elites() const override {
    if (archive_ == nullptr) return {};
    return {elite_fitness(), columns_of(exec_, archive_->state(), 0, genes_),
            to_host(exec_, normaliser_.mean), to_host(exec_, normaliser_.scale)};
  }

  void crown() override {
    Kokkos::deep_copy(exec_, row(champion_, 0), row(search_->genomes(), candidate()));
    neural::copy(exec_, champion_normaliser_, normaliser_);
    finish();
  }

  [[nodiscard]] neural::Policy champion() const override {
    neural::Policy policy = {shape_, genome(champion_, 0),
                             to_host(exec_, champion_normaliser_.mean),
                             to_host(exec_, champion_normaliser_.scale)};
    policy.body.assign(policy.genome.begin() + shape_.genes(), policy.genome.end());
    policy.genome.resize(shape_.genes());
    return policy;
  }

  void advance(std::vector<double> const& fitness, std::vector<int> const& steps,
               int generation) override {
    to_device(exec_, fitness_, fitness);
    to_device(exec_, steps_, steps);
    // Under other statistics an elite would no longer do what won it its cell.
    if (config_.normalise && (archive_ == nullptr || generation <= config_.archive.warm_up))
      neural::absorb(exec_, normaliser_, tallies_, steps_, config_.variance_floor);
    if (archive_ != nullptr)
      find_cells(exec_, config_.descriptors, tallies_, steps_, archive_->cells());
    search_->advance(fitness_, generation);
    finish();
  }

  void save(io::Hdf5Writer& checkpoint, std::string const& prefix) const override {
    save_genomes(checkpoint, prefix + "search", search_->state());
    if (search_->scalars().size() > 0)
      checkpoint.write_values(prefix + "search_scalars", to_host(exec_, search_->scalars()));
    save_normaliser(checkpoint, prefix + "search", normaliser_);
    save_genomes(checkpoint, prefix + "champion", champion_);
    save_normaliser(checkpoint, prefix + "champion", champion_normaliser_);
  }

  void load(io::Hdf5Reader const& checkpoint, std::string const& prefix, int generation) override {
    load_genomes(checkpoint, prefix + "search", search_->state());
    if (search_->scalars().size() > 0)
      to_device(exec_, search_->scalars(), checkpoint.read<double>(prefix + "search_scalars"));
    load_normaliser(checkpoint, prefix + "search", normaliser_);
    load_genomes(checkpoint, prefix + "champion", champion_);
    load_normaliser(checkpoint, prefix + "champion", champion_normaliser_);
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
    return Kokkos::subview(genomes, index, std::pair(0, genes_));
  }

  [[nodiscard]] std::vector<float> genome(DeviceMatrix<float> const& genomes, Index index) const {
    return to_host(exec_, unpadded(genomes, index));
  }

  void save_genomes(io::Hdf5Writer& file, std::string const& owner,
                    DeviceMatrix<float> const& genomes) const {
    std::size_t const genes = genes_;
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
  int genes_;
  std::unique_ptr<search::Search> search_;
  search::Archive* archive_;  // The search, if it is one.
  neural::Normaliser normaliser_;
  DeviceMatrix<float> champion_;
  neural::Normaliser champion_normaliser_;
  DeviceMatrix<double> tallies_;
  DeviceVector<int> steps_;
  DeviceVector<double> fitness_;
  DeviceControllers controllers_;
  std::optional<DeviceRecording> recording_;
};

}  // namespace

std::unique_ptr<Population> make_population(Setup const& setup, std::uint64_t seed) {
  return std::make_unique<DevicePopulation>(setup, seed);
}

double population_bytes(Setup const& setup) {
  Config const& config = setup.config;
  neural::Shape const shape = setup.shape();
  constexpr int single_rows = 12;  // The champion, and at most so many of the search's own.
  double const rows = (config.algorithm == Algorithm::ga ? 2.0 : 1.0) * config.population +
                      2.0 * config.archive.cells + single_rows;
  double const genomes = rows * search::padded_genes(setup.genes()) * sizeof(float);
  double const tallies = 2.0 * config.training_episodes() * shape.inputs * sizeof(double);
  double const states =
      1.0 * config.schedule.slots * search::padded_genes(shape.states()) * sizeof(float);
  bool const copied = setup.source.on_device() && !device_is_host;
  double const recorded_rows = copied ? setup.source.recording->readings().inputs.rows() : 0;
  return genomes + tallies + states +
         recorded_rows * (shape.inputs + shape.outputs) * sizeof(float);
}

}  // namespace yoke::evolve
