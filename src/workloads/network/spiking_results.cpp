#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>

#include "spiking.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::network {
namespace {

// The spikes by trial, then by time, and then by neuron.
struct SpikeTrains {
  SpikeTrains(neural::SpikingModel const& model, std::vector<neural::Spike> const& spikes)
      : firsts(model.trials + 1), times(spikes.size()), neurons(spikes.size()) {
    auto const count = static_cast<std::int64_t>(model.neurons.size());
    std::int64_t const cells = model.cells();
    for (neural::Spike const spike : spikes) ++firsts[spike % cells / count + 1];
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    std::vector<std::size_t> next = firsts;
    for (neural::Spike const spike : spikes) {
      std::size_t const place = next[spike % cells / count]++;
      std::int64_t const step = spike / cells;
      times[place] = static_cast<double>(step) * model.step;
      neurons[place] = static_cast<int>(spike % count);
    }
  }

  std::vector<std::size_t> firsts;  // (trial), and then the end
  std::vector<double> times;
  std::vector<int> neurons;
};

// Each neuron's mean over the trials, and its standard error, which one trial cannot give.
struct Rates {
  Rates(SpikeTrains const& trains, int neurons, double seconds)
      : spikes(neurons), mean(neurons), error(neurons) {
    auto const trials = static_cast<double>(trains.firsts.size() - 1);
    std::vector<double> squares(neurons);
    std::vector<double> in_trial(neurons);
    for (std::size_t trial = 0; trial + 1 < trains.firsts.size(); ++trial) {
      int const* const first = trains.neurons.data() + trains.firsts[trial];
      int const* const end = trains.neurons.data() + trains.firsts[trial + 1];
      std::for_each(first, end, [&](int neuron) {
        ++spikes[neuron];
        squares[neuron] += 2 * in_trial[neuron]++ + 1;
      });
      std::for_each(first, end, [&](int neuron) { in_trial[neuron] = 0; });
    }
    for (int i = 0; i < neurons; ++i) {
      double const count = static_cast<double>(spikes[i]) / trials;
      mean[i] = count == 0 ? 0 : count / seconds;
      double const variance = std::max(squares[i] / trials - count * count, 0.0);
      error[i] = trials == 1     ? NAN
                 : variance == 0 ? 0
                                 : std::sqrt(variance / (trials - 1)) / seconds;
    }
  }

  std::vector<std::int64_t> spikes;
  std::vector<double> mean, error;  // Hz
};

void write_spike_table(SpikeTrains const& trains, Names const& names, std::ostream& file) {
  file << "trial,time,neuron\n";
  for (std::size_t trial = 0; trial + 1 < trains.firsts.size(); ++trial) {
    for (std::size_t i = trains.firsts[trial]; i < trains.firsts[trial + 1]; ++i)
      file << fmt::format("{},{:.13g},{}\n", trial, trains.times[i],
                          names.csv_cell(trains.neurons[i]));
  }
}

void write_rate_table(Rates const& rates, Names const& names, std::ostream& file) {
  file << "neuron,rate,error,spikes\n";
  for (int i = 0; i < names.count(); ++i)
    file << fmt::format("{},{:.7g},{:.4g},{}\n", names.csv_cell(i), rates.mean[i], rates.error[i],
                        rates.spikes[i]);
}

// The raster has a row for each of up to 400 neurons, spread over those that fire in trial 0.
run::Json scene_of(SpikeTrains const& trains, Rates const& rates, Names const& names,
                   double length) {
  constexpr std::size_t most_rows = 400;
  constexpr std::size_t most_marks = 40'000;
  constexpr std::size_t most_bars = 15;
  std::vector<int> active(trains.neurons.data(), trains.neurons.data() + trains.firsts[1]);
  std::sort(active.begin(), active.end());
  active.erase(std::unique(active.begin(), active.end()), active.end());
  run::Json scene = {{"active", active.size()},
                     {"names", run::Json::array()},
                     {"marks", run::Json::array()},
                     {"fastest", run::Json::array()}};
  std::vector<int> row_of(names.count(), -1);
  std::size_t const rows = std::min(active.size(), most_rows);
  for (std::size_t row = 0; row < rows; ++row) {
    int const neuron = active[row * active.size() / rows];
    row_of[neuron] = static_cast<int>(row);
    scene["names"].push_back(names[neuron]);
  }
  for (std::size_t i = 0; i < trains.firsts[1] && trains.times[i] < length; ++i) {
    if (row_of[trains.neurons[i]] < 0) continue;
    scene["marks"].push_back({std::round(trains.times[i] * 1e4) / 1e4, row_of[trains.neurons[i]]});
    if (scene["marks"].size() == most_marks) length = trains.times[i];
  }
  scene["length"] = length;
  std::vector<int> order(names.count());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return rates.mean[a] > rates.mean[b]; });
  for (std::size_t i = 0; i < std::min(most_bars, order.size()) && rates.mean[order[i]] > 0; ++i)
    scene["fastest"].push_back({"neuron " + names[order[i]], rates.mean[order[i]]});
  return scene;
}

}  // namespace

run::Findings write_spikes(std::shared_ptr<SpikingConfig const> const& config,
                           std::vector<neural::Spike> const& spikes, std::int64_t steps,
                           io::Hdf5Writer& arrays) {
  neural::SpikingModel const& model = config->model;
  int const neurons = config->names.count();
  double const length = static_cast<double>(steps) * model.step;
  auto const trains = std::make_shared<SpikeTrains const>(model, spikes);
  auto const rates = std::make_shared<Rates const>(*trains, neurons, length / 1000);
  io::Axis const spike = {"spike", spikes.size()};
  io::Axis const neuron = {"neuron", rates->mean.size()};
  std::vector<int> trials(spikes.size());
  for (int trial = 0; trial < model.trials; ++trial)
    std::fill(trials.data() + trains->firsts[trial], trials.data() + trains->firsts[trial + 1],
              trial);
  arrays.write({"spike_trial", {spike}}, trials);
  arrays.write({"spike_time", {spike}, "ms"}, trains->times);
  arrays.write({"spike_neuron", {spike}}, trains->neurons);
  arrays.write({"rate", {neuron}, "Hz"}, rates->mean);
  arrays.write({"rate_error", {neuron}, "Hz"}, rates->error);

  run::Findings findings;
  Digest digest;
  digest.add(spikes);
  digest.add(rates->mean);
  findings.digest = digest.hex();
  auto const active = std::count_if(rates->spikes.begin(), rates->spikes.end(),
                                    [](auto count) { return count > 0; });
  double const mean_rate = std::accumulate(rates->mean.begin(), rates->mean.end(), 0.0) / neurons;
  findings.results = {{"neurons", neurons},      {"connections", model.axons.targets.size()},
                      {"trials", model.trials},  {"milliseconds", length},
                      {"spikes", spikes.size()}, {"active_neurons", active},
                      {"mean_rate", mean_rate}};
  findings.headline = fmt::format(
      "{} of {} neurons fired {} spikes in {} of {:g} ms.", active, neurons, spikes.size(),
      model.trials == 1 ? "a trial" : fmt::format("{} trials", model.trials), length);
  if (spikes.empty() && steps == config->steps)
    findings.warnings.emplace_back("no neuron fired. Name some in lif.stimulated or lif.driven.");
  findings.files["spikes.csv"] = [=](std::ostream& file) {
    write_spike_table(*trains, config->names, file);
  };
  findings.files["rates.csv"] = [=](std::ostream& file) {
    write_rate_table(*rates, config->names, file);
  };
  findings.plots = {{"Mean rate of all neurons, in Hz", "time", {"rate"}}};
  findings.script =
#include "raster.js.inc"
      ;
  findings.scene = [=] { return scene_of(*trains, *rates, config->names, length); };
  return findings;
}

}  // namespace yoke::network
