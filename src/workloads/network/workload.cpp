#include <fmt/format.h>

#include <algorithm>

#include "core/runtime.hpp"
#include "results.hpp"
#include "spiking.hpp"
#include "transfer/device.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/error.hpp"
#include "yoke/run/columns.hpp"
#include "yoke/workloads/network.hpp"

namespace yoke::network {
namespace {

// Returns the first step after `step` that has a history row. It does not depend on the run's
// length, so an extended run has the same rows as an uninterrupted one.
std::int64_t next_sample(std::int64_t step, std::int64_t every) {
  if (every == 0) {
    for (every = 1; 16 * every <= step;) every *= 2;
  }
  return (step / every + 1) * every;
}

neural::SparseSettings settings_of(neural::SparseSettings settings, run::Ranks const& ranks) {
  if (ranks.size() == 1) return settings;
  settings.partners = std::make_shared<neural::Partners const>(neural::Partners{
      settings.batch, [ranks](float mine) { return ranks.max(mine); },
      [ranks](std::vector<std::int64_t> mine) { return ranks.allreduce_sum(std::move(mine)); }});
  settings.batch = static_cast<int>(ranks.share(settings.batch, ranks.rank()).size());
  return settings;
}

// Each rank has the whole wiring, and some of the batch's members.
class Run final : public run::Workload {
 public:
  Run(std::shared_ptr<Config const> config, run::Ranks ranks)
      : config_(std::move(config)), ranks_(std::move(ranks)) {
    Region const region("yoke::network::building");
    Stopwatch const clock;
    auto const settings = settings_of(config_->settings, ranks_);
    network_ = start_network(*config_, settings, members_);
    outcome_.facts = network_->facts();
    outcome_.outputs.reserve(config_->steps * settings.outputs.size() * settings.batch);
    outcome_.building_seconds = clock.seconds();
    constexpr double first_work = 3e7;
    pace_ = first_work / (work_of_step() + outcome_.facts.neurons + 1000);
  }

  [[nodiscard]] io::Table const& history() const override { return history_; }
  [[nodiscard]] std::size_t step() const override { return step_; }
  [[nodiscard]] bool done() const override { return step_ >= config_->steps; }
  [[nodiscard]] bool overshot() const override { return step_ > config_->steps; }

  [[nodiscard]] run::Progress progress() const override {
    auto const steps = static_cast<double>(step_);
    return {steps / static_cast<double>(config_->steps), steps * work_of_step(), "connections",
            "step " + std::to_string(step_)};
  }

  void advance() override {
    Region const region("yoke::network::stepping");
    pace_ = ranks_.min(pace_);
    std::vector<int> const samples = next_samples();
    int const steps = samples.empty() ? paced_steps() : samples.back();
    std::vector<float> const feed = config_->feed_from(step_, steps, members_);

    Stopwatch const clock;
    neural::Trace const trace = network_->advance(steps, feed, samples);
    double const seconds = clock.seconds();
    outcome_.stepping_seconds += seconds;
    constexpr double advance_seconds = 0.2;  // Target length of a call; signals wait that long.
    pace_ = steps * advance_seconds / seconds;

    outcome_.outputs.insert(outcome_.outputs.end(), trace.outputs.begin(), trace.outputs.end());
    add_rows(samples, trace);
    step_ += steps;
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    checkpoint.note("step", static_cast<double>(step_));
    checkpoint.note("files", files_digest());
    checkpoint.note("stepping_seconds", outcome_.stepping_seconds);
    checkpoint.write_values("history", history_.values);
    checkpoint.write_values("state", gather(network_->values()));
    // A single rank skips gather(), which would copy the outputs.
    if (ranks_.size() == 1) return checkpoint.write_values("outputs", outcome_.outputs);
    checkpoint.write_values("outputs", gather(outcome_.outputs));
  }

  void assist_save() const override {
    std::ignore = gather(network_->values());
    std::ignore = gather(outcome_.outputs);
  }

  void load(io::Hdf5Reader const& checkpoint) override {
    step_ = static_cast<std::int64_t>(checkpoint.number("step"));
    if (checkpoint.text("files") != files_digest()) {
      throw InputError(
          "cannot resume: network.file, start, bias or inputs holds other numbers than the run "
          "began with");
    }
    outcome_.stepping_seconds = checkpoint.number("stepping_seconds");
    io::Hdf5Reader::Columns const own = {static_cast<std::size_t>(config_->settings.batch),
                                         static_cast<std::size_t>(members_.first),
                                         static_cast<std::size_t>(members_.size())};
    network_->set_values(checkpoint.read_columns<float>("state", own));
    outcome_.outputs = checkpoint.read_columns<float>("outputs", own);
    history_.values = checkpoint.read<double>("history");
    // The last step always has a row, and a resume may have changed which step is last.
    bool const has_row = history_.rows() > 0 && history_.at(history_.rows() - 1, step_column) ==
                                                    static_cast<double>(step_);
    bool const needs_row = done() || next_sample(step_ - 1, config_->history_every) == step_;
    if (has_row && !needs_row)
      history_.values.resize(history_.values.size() - history_.columns.size());
    if (!has_row && done()) add_rows({0}, network_->advance(0, {}, {0}));
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    outcome_.state = gather(network_->values());
    outcome_.outputs = gather(std::move(outcome_.outputs));
    network_.reset();  // The float check needs the network's memory.
    if (config_->check_steps > 0) outcome_.check = check_against_float(*config_, outcome_.state);
    return write_results(*config_, outcome_, history_, arrays);
  }

  void assist_finish() override { assist_save(); }

 private:
  // Joins all ranks' batch members on the leader. Every rank must call it.
  [[nodiscard]] std::vector<float> gather(std::vector<float> mine) const {
    return run::join_columns(ranks_, run::Ranks::To::leader, std::move(mine), members_);
  }

  [[nodiscard]] double work_of_step() const {
    return static_cast<double>(outcome_.facts.connections) * config_->settings.batch;
  }

  [[nodiscard]] int paced_steps() const {
    auto const left = static_cast<double>(config_->steps - step_);
    return static_cast<int>(std::clamp(pace_, 1.0, std::min(left, 1e6)));
  }

  // Returns the offsets, up to paced_steps(), of the coming steps that need a history row.
  [[nodiscard]] std::vector<int> next_samples() const {
    std::vector<int> samples;
    for (std::int64_t step = step_; step < config_->steps && samples.size() < 1000;) {
      step = std::min(next_sample(step, config_->history_every), config_->steps);
      if (step - step_ > paced_steps()) break;
      samples.push_back(static_cast<int>(step - step_));
    }
    return samples;
  }

  void add_rows(std::vector<int> const& samples, neural::Trace const& trace) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      auto const& [mean, magnitude, largest, positive, saturated] = trace.activity[i];
      history_.add_row(
          {static_cast<double>(step_ + samples[i]), mean, magnitude, largest, positive, saturated});
    }
  }

  // Hashes the file data used so far. Later input rows are left out, since a resume may add some.
  [[nodiscard]] std::string files_digest() const {
    Digest digest;
    if (auto const& wiring = config_->wiring) {
      digest.add(wiring->starts);
      digest.add(wiring->sources);
      digest.add(wiring->weights);
    }
    digest.add(config_->start);
    digest.add(config_->settings.bias);
    digest.add(config_->settings.inputs);
    std::size_t const rows = config_->feed_rows_by(step_);
    digest.add(config_->feed.data(), rows * config_->feed_width());
    if (!config_->feed_starts.empty()) digest.add(config_->feed_starts.data(), rows);
    return digest.hex();
  }

  std::shared_ptr<Config const> config_;
  run::Ranks ranks_;
  run::Share members_ = ranks_.share(config_->settings.batch, ranks_.rank());
  std::unique_ptr<neural::SparseNetwork> network_;
  Outcome outcome_;
  io::Table history_{
      {{"step"}, {"mean"}, {"mean_magnitude"}, {"largest"}, {"positive"}, {"saturated"}}, {}};
  std::int64_t step_ = 0;
  double pace_ = 1;  // How many steps should fit in the next advance().
};

}  // namespace

run::Plan plan(io::Deck& deck, std::uint64_t seed) {
  if (deck.choice(
          "network.model", 0, {"rate", "lif"},
          "Neurons with a value each, or ones that spike. lif has its own keys: see init --set.") ==
      1)
    return plan_spiking(deck, seed);
  auto const config = read_config(deck, seed);
  neural::SparseSettings const& settings = config->settings;
  double const neurons = config->names.count();
  double const connections = config->connections();
  double const compressed_rows = 8 * (connections + neurons);
  auto const steps = static_cast<double>(config->steps);
  double const history =
      config->history_every == 0 ? 0 : 200 * steps / static_cast<double>(config->history_every);
  // The host holds one set of values at a time, as floats. Renumbering may copy a file's wiring.
  double const members = neurons * (4 + settings.value_bytes()) * settings.batch +
                         4 * steps * static_cast<double>(config->output_width());
  double const host = 5 * neurons + members + history +
                      (config->wiring || config->write_wiring ? compressed_rows : 0);
  bool const uploaded = config->wiring && !transfer::device_shares_host_memory();
  double const check =
      config->check_steps > 0 ? neural::network_bytes(neurons, connections, {}) : 0;
  run::Plan plan = {
      host + (config->check_steps > 0 ? 12 * neurons : 0),
      std::max(neural::network_bytes(neurons, connections, settings), check) +
          (uploaded ? compressed_rows : 0),
      "network.neurons, network.fan_in, network.networks, network.batch, network.steps with "
      "outputs, or network.check_steps to 0",
      {}};
  plan.sharing = {settings.batch, fmt::format("network.batch is {}", settings.batch), members,
                  2 * neurons * settings.value_bytes() * settings.batch, members};
  if (config->write_state) plan.files.emplace_back("state.csv");
  if (config->output_width() > 0) plan.files.emplace_back("outputs.csv");
  if (config->write_wiring) plan.files.emplace_back("wiring.mtx");
  plan.warnings = config->warnings;
  plan.start_with(
      [config](run::Ranks const& ranks) { return std::make_unique<Run>(config, ranks); });
  return plan;
}

}  // namespace yoke::network
