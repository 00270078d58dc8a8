#include "wiring_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <set>

#include "edge_columns.hpp"
#include "io/text.hpp"
#include "transfer/device.hpp"

namespace yoke::network {
namespace {

constexpr int default_neurons = 100'000;
constexpr io::Limits<double> any_float = {-FLT_MAX, FLT_MAX};

// Reads the keys that say how to interpret a wiring file. A resume compares the resulting weights.
void read_file_keys(io::Deck& deck, WiringOptions& options, Neurons neurons) {
  options.columns = deck.mapping(
      "network.columns",
      "An edge list's columns, by heading or number, where they are not found; \"\" is none.",
      {edge_roles.begin(), edge_roles.end()});
  for (auto const& column : options.columns) {
    if (std::count(edge_roles.begin(), edge_roles.end(), column.first) == 0)
      deck.refuse("network.columns",
                  fmt::format("one whose keys are among {}", fmt::join(edge_roles, ", ")));
  }
  for (auto const& [name, text] : deck.mapping(
           "network.signs", "A factor for each transmitter, as in {gaba = -1, other = 1}.")) {
    auto const sign = io::parse_number(text);
    if (!sign || !(std::abs(*sign) <= FLT_MAX)) deck.refuse("network.signs", "a table of numbers");
    options.signs[name] = *sign;
  }
  deck.bind("network.undirected", options.undirected,
            "A file's connection goes both ways, unless its reverse is listed.");
  if (neurons == Neurons::rate) {
    return deck.bind("network.weight_factor", options.weight_factor, any_float,
                     "Multiplies a file's weights.");
  }
  constexpr double millivolts_per_synapse = 0.275;
  auto const factor = deck.choice_or_real(
      "network.weight_factor", {"auto"}, any_float,
      "Turns a file's weights into mV. auto: 0.275 for a column that counts synapses, and else 1.");
  if (auto const* const given = std::get_if<double>(&factor)) {
    options.weight_factor = *given;
  } else {
    options.synapse_factor = millivolts_per_synapse;
  }
}

void mark_unused_keys(io::Deck& deck, bool has_file, bool local) {
  if (has_file) {
    for (std::string const key : {"fan_in", "wiring", "reach", "gain"})
      deck.mark_unused("network." + key, "the wiring is that of network.file");
    return;
  }
  for (std::string const key : {"format", "columns", "signs", "undirected", "weight_factor"})
    deck.mark_unused("network." + key, "there is no network.file");
  if (!local) deck.mark_unused("network.reach", R"(network.wiring is "uniform")");
}

void check_generated(io::Deck const& deck, neural::RandomWiring& generated,
                     std::vector<double> const& fan_in) {
  generated.least_inputs = static_cast<int>(fan_in.front());
  generated.most_inputs = static_cast<int>(fan_in.back());
  if (fan_in.size() > 2 || generated.least_inputs != fan_in.front() ||
      generated.most_inputs != fan_in.back() || fan_in.front() > fan_in.back()) {
    deck.refuse("network.fan_in", "a whole number, or the least and the most in a list");
  }
  double const neurons = 1.0 * generated.neurons * generated.networks;
  if (neurons > neural::max_neurons) {
    deck.refuse("network.networks",
                fmt::format("at most {}, for {} neurons in all",
                            neural::max_neurons / generated.neurons, neural::max_neurons));
  }
  if (neurons * generated.most_inputs > neural::max_connections) {
    deck.refuse("network.fan_in", fmt::format("at most {:.0f}, for {} connections in all",
                                              std::floor(neural::max_connections / neurons),
                                              neural::max_connections));
  }
}

}  // namespace

WiringKeys::WiringKeys(io::Deck& deck, std::uint64_t seed, Neurons neurons) {
  generated.seed = seed;
  deck.supersede("network.file", "network.neurons");
  file_ = deck.paths("network.file", 1,
                     "Matrix Market, an edge list or lists of inputs; empty: generate a wiring.");
  deck.bind_choice("network.format", options.format, {"auto", "matrix_market", "edges", "lists"},
                   "The file's kind.");
  read_file_keys(deck, options, neurons);
  deck.bind("network.neurons", options.neurons, {0, neural::max_neurons},
            "In each network; 0: the file's, or else 100,000.");
  generated.neurons = options.neurons > 0 ? options.neurons : default_neurons;
  generated.networks = deck.integer("network.networks", 1, {1, neural::max_neurons},
                                    "Generated networks, each with its own wiring.");
  fan_in_ = deck.reals("network.fan_in", generated.most_inputs, {0, neural::max_neurons},
                       "A generated neuron's inputs: a number, or a range such as [4, 32].");
  bool const local = deck.choice("network.wiring", 0, {"uniform", "local"},
                                 "Generated inputs come from anywhere, or from within reach.") == 1;
  int const reach = deck.integer("network.reach", 100, {1, neural::max_neurons},
                                 "The furthest local source, round a ring.");
  generated.reach = local ? reach : 0;
  generated.gain = static_cast<float>(deck.real(
      "network.gain", 1.5, {0, 1e6}, "Generated weights have a variance of gain^2 / mean fan-in."));
  mark_unused_keys(deck, !file_.empty(), local);
}

WiringFile WiringKeys::load(io::Deck const& deck) {
  if (file_.empty()) {
    check_generated(deck, generated, fan_in_);
    return {{}, {generated.neurons * generated.networks, 0}};
  }
  if (generated.networks > 1)
    deck.refuse("network.networks", "1 beside network.file, whose separate networks are found");
  std::string text = text_of(file_[0]);
  return read_wiring(std::move(text), file_[0].string(), options,
                     {transfer::free_host_bytes(), FLT_MAX});
}

std::vector<int> find_neurons(io::Deck const& deck, std::string const& key,
                              std::vector<std::string> const& words, Names const& names) {
  std::vector<int> neurons;
  if (words.size() == 1 && io::lower_case(words[0]) == "all" && !names.find(words[0])) {
    neurons.resize(names.count());
    std::iota(neurons.begin(), neurons.end(), 0);
    return neurons;
  }
  std::set<int> seen;
  for (std::string const& word : words) {
    auto const neuron = names.find(word);
    if (!neuron) deck.refuse(key, "neurons, but " + names.unknown(word));
    if (!seen.insert(*neuron).second) deck.refuse(key, "without a repeat of " + io::excerpt(word));
    neurons.push_back(*neuron);
  }
  return neurons;
}

std::string text_of(io::Path const& path) {
  return io::read_text(path, static_cast<std::size_t>(transfer::free_host_bytes() / 2));
}

}  // namespace yoke::network
