#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>

#include "spiking.hpp"
#include "transfer/device.hpp"
#include "wiring_keys.hpp"
#include "yoke/core/detail/stopwatch.hpp"

namespace yoke::network {
namespace {

using neural::SpikingModel;

constexpr io::Limits<double> millivolts = {-1e6, 1e6};
constexpr io::Limits<double> times = {1e-3, 1e6};
constexpr std::int64_t most_steps = 4'000'000'000;  // A spike's number then fits 63 bits.

// The keys that name neurons, and what goes with them.
struct Stimuli {
  std::vector<std::string> stimulated, driven, silenced;
  std::vector<double> rates, currents;
};

void read_neuron(io::Deck& deck, SpikingModel& model) {
  deck.bind("lif.step", model.step, {1e-4, 100}, "In ms, as all times are.");
  deck.bind("lif.rest", model.rest, millivolts, "In mV, as all potentials are.");
  deck.bind("lif.threshold", model.threshold, millivolts, "A neuron spikes when v is over it.");
  model.reset =
      deck.real("lif.reset", model.rest, millivolts, "v after a spike; by default lif.rest.");
  model.start = deck.real("lif.start", model.rest, millivolts, "The first v; by default lif.rest.");
  deck.require(model.reset < model.threshold, "lif.threshold", "above lif.reset");
  deck.bind("lif.membrane_time", model.membrane_time, times,
            "dv/dt = (rest + current - v + g) / this.");
  deck.bind("lif.synapse_time", model.synapse_time, times, "dg/dt = -g / this.");
}

Stimuli read_stimuli(io::Deck& deck, SpikingModel& model) {
  Stimuli stimuli;
  stimuli.stimulated =
      deck.words("lif.stimulated",
                 "The neurons that get Poisson kicks, or \"all\". They have no refractory time.");
  stimuli.rates =
      deck.reals("lif.rate", 150, {0, 1e7}, "Of the kicks, in Hz: one for all, or one for each.");
  deck.bind("lif.kick", model.kick, millivolts, "What a kick adds to v.");
  stimuli.driven = deck.words("lif.driven", "The neurons that get a steady current, or \"all\".");
  stimuli.currents = deck.reals(
      "lif.current", 10, millivolts,
      "That current, as the mV by which it raises the rest: one for all, or one for each.");
  stimuli.silenced = deck.words("lif.silenced", "The neurons whose spikes reach no other.");
  for (char const* const key : {"lif.rate", "lif.kick"}) {
    if (stimuli.stimulated.empty()) deck.mark_unused(key, "lif.stimulated is empty");
  }
  if (stimuli.driven.empty()) deck.mark_unused("lif.current", "lif.driven is empty");
  return stimuli;
}

// Calls give(neuron, value) for each neuron that the key names.
template <class Give>
void hand_out(io::Deck const& deck, char const* key, std::vector<std::string> const& words,
              char const* values_key, std::vector<double> const& values, Names const& names,
              Give const& give) {
  auto const neurons = find_neurons(deck, key, words, names);
  if (!neurons.empty() && values.size() > 1 && values.size() != neurons.size())
    deck.refuse(values_key, fmt::format("one number, or one for each of the {} neurons of {}",
                                        neurons.size(), key));
  for (std::size_t i = 0; i < neurons.size(); ++i)
    give(neurons[i], values[values.size() == 1 ? 0 : i]);
}

// Calls visit(source, target, weight, number) for each connection.
template <class Visit>
void for_connections(WiringKeys const& keys, WiringFile const& file, Visit const& visit) {
  for (std::size_t i = 0; i < file.delayed.size(); ++i)
    visit(file.delayed[i].column, file.delayed[i].row, file.delayed[i].value, i);
  for (int target = 0; target < file.matrix.rows(); ++target) {
    for (auto i = file.matrix.starts[target]; i < file.matrix.starts[target + 1]; ++i)
      visit(file.matrix.columns[i], target, file.matrix.values[i], i);
  }
  for (int target = 0; !keys.has_file() && target < file.names.count(); ++target) {
    for (int input = 0, inputs = keys.generated.fan_in(target); input < inputs; ++input) {
      auto const [source, weight] = keys.generated.connection(target, input);
      visit(source, target, weight, 0);
    }
  }
}

// Sorts the connections by their source, and leaves out those of silenced neurons.
neural::Axons axons_of(WiringKeys const& keys, WiringFile const& file,
                       std::vector<int> const& silenced, int delay) {
  std::vector<bool> is_silent(file.names.count());
  for (int const neuron : silenced) is_silent[neuron] = true;
  neural::Axons axons;
  axons.starts.resize(file.names.count() + 1);
  for_connections(keys, file,
                  [&](int source, int /*target*/, double /*weight*/, std::size_t /*number*/) {
                    if (!is_silent[source]) ++axons.starts[source + 1];
                  });
  std::partial_sum(axons.starts.begin(), axons.starts.end(), axons.starts.begin());
  axons.targets.resize(axons.starts.back());
  axons.weights.resize(axons.starts.back());
  axons.delays.assign(file.delays.empty() ? 1 : std::max<std::size_t>(axons.starts.back(), 1),
                      delay);
  std::vector<std::int64_t> next = axons.starts;
  for_connections(keys, file, [&](int source, int target, double weight, std::size_t number) {
    if (is_silent[source]) return;
    std::int64_t const place = next[source]++;
    axons.targets[place] = target;
    axons.weights[place] = weight;
    if (!file.delays.empty()) axons.delays[place] = file.delays[number];
  });
  return axons;
}

}  // namespace

std::shared_ptr<SpikingConfig const> read_spiking_config(io::Deck& deck, std::uint64_t seed) {
  auto const made = std::make_shared<SpikingConfig>();
  SpikingConfig& config = *made;
  SpikingModel& model = config.model;
  model.seed = seed;
  WiringKeys wiring(deck, seed, Neurons::spiking);
  deck.bind("network.steps", config.steps, {1, most_steps}, "Each takes lif.step.",
            io::OnResume::free);
  deck.bind("network.history_every", config.history_every, {0, most_steps},
            "Steps between rows of history; 0: those of 10 ms.");
  read_neuron(deck, model);
  double const refractory =
      deck.real("lif.refractory", 2.2, {0, 1e5},
                "After a spike, v and g stand still for so long, and input is lost.");
  double const delay = deck.real("lif.delay", 1.8, {0, 1e7},
                                 "Of every connection, unless the file has a column of delays.");
  Stimuli const stimuli = read_stimuli(deck, model);
  deck.bind("lif.trials", model.trials, {1, 1'000'000},
            "They run side by side, each with its own kicks.");
  deck.bind("lif.max_spikes", model.max_spikes, {1, 100'000'000'000},
            "Of all trials together. The run stops before it would record more.");
  deck.refuse_unknown_keys();
  if (deck.keys_only()) return made;

  Stopwatch const clock;
  wiring.options.step = model.step;
  WiringFile const file = wiring.load(deck);
  config.names = file.names;
  config.warnings = file.warnings;
  int const neurons = file.names.count();
  if (1.0 * neurons * model.trials > INT_MAX)
    deck.refuse("lif.trials",
                fmt::format("at most {}, for {} neurons", INT_MAX / neurons, neurons));
  if (!wiring.has_file() &&
      neurons * (48 + 20.0 * wiring.generated.most_inputs) > transfer::free_host_bytes())
    deck.refuse("network.neurons",
                "fewer, or network.fan_in lower: the wiring does not fit the memory");
  auto const delay_steps = delay_in_steps(delay, model.step);
  if (!file.delays.empty()) {
    deck.mark_unused("lif.delay", "network.file has a column of delays");
  } else if (!delay_steps) {
    deck.refuse("lif.delay",
                fmt::format("from one step, {} ms, to {} steps", model.step, longest_delay));
  }
  if (file.counts_synapses && wiring.options.synapse_factor != 1)
    config.notes.push_back(fmt::format("The weights count synapses, and each is taken as {} mV.",
                                       wiring.options.synapse_factor));
  if (config.history_every == 0) config.history_every = std::max(std::lround(10 / model.step), 1L);

  // As in Brian2, a refractory time is cut down to whole steps, and a delay is rounded.
  model.neurons.assign(neurons, {0, 0, static_cast<int>(refractory / model.step + 1e-3)});
  hand_out(deck, "lif.driven", stimuli.driven, "lif.current", stimuli.currents, file.names,
           [&](int neuron, double current) { model.neurons[neuron].current = current; });
  hand_out(deck, "lif.stimulated", stimuli.stimulated, "lif.rate", stimuli.rates, file.names,
           [&](int neuron, double rate) {
             if (rate * model.step > 1000)
               deck.refuse("lif.rate", fmt::format("at most a kick in each step, which is {:g} Hz",
                                                   1000 / model.step));
             model.neurons[neuron].kick_chance = rate * model.step / 1000;
             model.neurons[neuron].refractory = 0;
           });
  if (stimuli.stimulated.empty() && model.trials > 1)
    config.warnings.emplace_back("all trials are the same, since lif.stimulated is empty.");
  model.axons =
      axons_of(wiring, file, find_neurons(deck, "lif.silenced", stimuli.silenced, file.names),
               file.delays.empty() ? *delay_steps : 1);
  config.reading_seconds = clock.seconds();
  return made;
}

}  // namespace yoke::network
