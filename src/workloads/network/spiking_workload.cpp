#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "spiking.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::network {
namespace {

// It runs whole epochs, so that a longer run has the same bits. Spikes past the end are kept back.
class SpikingRun final : public run::Workload {
 public:
  explicit SpikingRun(std::shared_ptr<SpikingConfig const> config) : config_(std::move(config)) {}

  [[nodiscard]] io::Table const& history() const override { return history_; }
  [[nodiscard]] std::size_t step() const override {
    return std::min(epochs_ * epoch_steps_, config_->steps);
  }
  [[nodiscard]] bool done() const override { return is_full_ || epochs_ >= wanted_epochs_; }
  [[nodiscard]] bool overshot() const override { return epochs_ > wanted_epochs_; }

  [[nodiscard]] run::Progress progress() const override {
    auto const steps = static_cast<double>(step());
    return {steps / static_cast<double>(config_->steps), steps, "steps",
            fmt::format("{:g} ms, {} spikes", steps * model_.step,
                        spikes_before(static_cast<std::int64_t>(step())))};
  }

  [[nodiscard]] std::string failure() const override {
    if (epochs_ >= wanted_epochs_) return {};
    return fmt::format(
        "the run stopped at {:g} ms, before it would pass lif.max_spikes, {}. Its results are "
        "those until then. "
        "If the network fires without bound, check the weights' unit and signs",
        static_cast<double>(step()) * model_.step, model_.max_spikes);
  }

  void advance() override {
    Stopwatch const clock;
    auto const wanted = static_cast<int>(std::min<std::int64_t>(pace_, wanted_epochs_ - epochs_));
    int const ran = network_->advance(wanted, spikes_);
    is_full_ = ran < wanted;
    epochs_ += ran;
    double const seconds = clock.seconds();
    seconds_ += seconds;
    pace_ =
        std::clamp(seconds < 0.1 ? 2 * pace_ : pace_ / 2, 1, neural::SpikingNetwork::most_epochs);
    add_rows();
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    auto const [potentials, waits] = network_->state();
    checkpoint.note("wiring", wiring_digest());
    checkpoint.note("stepping_seconds", seconds_);
    checkpoint.write_values("counts", std::vector<std::int64_t>{epochs_, is_full_ ? 1 : 0});
    checkpoint.write_values("potentials", potentials);
    checkpoint.write_values("waits", waits);
    checkpoint.write_values("spikes", spikes_);
  }

  void load(io::Hdf5Reader const& checkpoint) override {
    if (checkpoint.text("wiring") != wiring_digest())
      throw InputError(
          "cannot resume: network.file has changed since the checkpoint. Use another --out, or "
          "--force to start again");
    auto const counts = checkpoint.read<std::int64_t>("counts");
    epochs_ = counts.at(0);
    is_full_ = counts.at(1) != 0;
    seconds_ = checkpoint.number("stepping_seconds");
    spikes_ = checkpoint.read<std::int64_t>("spikes");
    network_->restore({checkpoint.read<double>("potentials"), checkpoint.read<int>("waits")},
                      epochs_, spikes_);
    add_rows();
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    auto const steps = static_cast<std::int64_t>(step());
    run::Findings findings = write_spikes(
        config_, {spikes_.data(), spikes_.data() + spikes_before(steps)}, steps, arrays);
    findings.phases = {{"reading", config_->reading_seconds}, {"stepping", seconds_}};
    return findings;
  }

 private:
  [[nodiscard]] std::int64_t spikes_before(std::int64_t end) const {
    return std::lower_bound(spikes_.begin(), spikes_.end(), end * model_.cells()) - spikes_.begin();
  }

  void add_rows() {
    std::int64_t const every = config_->history_every;
    double const cell_seconds = static_cast<double>(every * model_.cells()) * model_.step / 1000;
    for (auto end = every * static_cast<std::int64_t>(history_.rows() + 1);
         end <= static_cast<std::int64_t>(step()); end += every) {
      auto const spikes = static_cast<double>(spikes_before(end) - spikes_before(end - every));
      history_.add_row({static_cast<double>(end), static_cast<double>(end) * model_.step, spikes,
                        spikes / cell_seconds});
    }
  }

  [[nodiscard]] std::string const& wiring_digest() const {
    if (!wiring_digest_.empty()) return wiring_digest_;
    Digest digest;
    digest.add(model_.axons.starts);
    digest.add(model_.axons.targets);
    digest.add(model_.axons.weights);
    digest.add(model_.axons.delays);
    for (neural::SpikingNeuron const& neuron : model_.neurons)  // Names may now mean other neurons.
      digest.add(std::array{neuron.current, neuron.kick_chance}.data(), 2);
    return wiring_digest_ = digest.hex();
  }

  std::shared_ptr<SpikingConfig const> config_;
  neural::SpikingModel const& model_ = config_->model;
  std::int64_t epoch_steps_ = model_.epoch_steps();
  std::int64_t wanted_epochs_ = (config_->steps + epoch_steps_ - 1) / epoch_steps_;
  std::unique_ptr<neural::SpikingNetwork> network_ = make_spiking_network(model_);
  std::vector<neural::Spike> spikes_;
  io::Table history_{{{"step"}, {"time", "ms"}, {"spikes"}, {"rate", "Hz"}}, {}};
  std::int64_t epochs_ = 0;
  bool is_full_ = false;
  int pace_ = 1;  // Epochs for the next advance().
  double seconds_ = 0;
  mutable std::string wiring_digest_;
};

}  // namespace

run::Plan plan_spiking(io::Deck& deck, std::uint64_t seed) {
  auto const config = read_spiking_config(deck, seed);
  if (deck.keys_only()) return {};
  neural::SpikingModel const& model = config->model;
  double const rows =
      static_cast<double>(config->steps) / static_cast<double>(config->history_every);
  run::Plan plan = {
      40.0 * static_cast<double>(model.max_spikes) + 20.0 * static_cast<double>(model.cells()) +
          8.0 * static_cast<double>(model.axons.targets.size()) + 200 * rows,
      model.device_bytes(), "lif.trials, lif.max_spikes, network.steps or the longest delay",
      [config] { return std::make_unique<SpikingRun>(config); }};
  plan.files = {"spikes.csv", "rates.csv"};
  plan.notes = config->notes;
  plan.warnings = config->warnings;
  return plan;
}

}  // namespace yoke::network
