#include "config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <set>

#include "edge_columns.hpp"
#include "io/text.hpp"
#include "neural/sparse/requirements.hpp"
#include "tables.hpp"
#include "transfer/device.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/run/columns.hpp"

namespace yoke::network {
namespace {

using io::OnResume;
using neural::SparseSettings;

constexpr int default_neurons = 100'000;
constexpr int default_steps = 1000;
constexpr std::int64_t max_steps = 1'000'000'000'000;
constexpr io::Limits<double> any_float = {-FLT_MAX, FLT_MAX};

// Values of the keys that can be interpreted only once the files have been read.
struct Sources {
  std::vector<io::Path> file, inputs;
  WiringOptions wiring;
  std::vector<double> fan_in;
  io::Deck::Setting start, bias;
  std::vector<std::string> outputs;
};

// Reads the keys that say how to interpret a wiring file. A resume compares the resulting weights.
void read_file_keys(io::Deck& deck, WiringOptions& options) {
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
  deck.bind("network.weight_factor", options.weight_factor, any_float,
            "Multiplies a file's weights.");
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

void read_wiring_keys(io::Deck& deck, neural::RandomWiring& generated, Sources& sources) {
  deck.supersede("network.file", "network.neurons");
  sources.file =
      deck.paths("network.file", 1,
                 "Matrix Market, an edge list or lists of inputs; empty: generate a wiring.");
  deck.bind_choice("network.format", sources.wiring.format,
                   {"auto", "matrix_market", "edges", "lists"}, "The file's kind.");
  read_file_keys(deck, sources.wiring);
  deck.bind("network.neurons", sources.wiring.neurons, {0, neural::max_neurons},
            "In each network; 0: the file's, or else 100,000.");
  generated.neurons = sources.wiring.neurons > 0 ? sources.wiring.neurons : default_neurons;
  generated.networks = deck.integer("network.networks", 1, {1, neural::max_neurons},
                                    "Generated networks, each with its own wiring.");
  sources.fan_in = deck.reals("network.fan_in", generated.most_inputs, {0, neural::max_neurons},
                              "A generated neuron's inputs: a number, or a range such as [4, 32].");
  bool const local = deck.choice("network.wiring", 0, {"uniform", "local"},
                                 "Generated inputs come from anywhere, or from within reach.") == 1;
  int const reach = deck.integer("network.reach", 100, {1, neural::max_neurons},
                                 "The furthest local source, round a ring.");
  generated.reach = local ? reach : 0;
  generated.gain = static_cast<float>(deck.real(
      "network.gain", 1.5, {0, 1e6}, "Generated weights have a variance of gain^2 / mean fan-in."));
  mark_unused_keys(deck, !sources.file.empty(), local);
}

void read_step_keys(io::Deck& deck, Config& config, Sources& sources) {
  SparseSettings& settings = config.settings;
  declare(deck, settings);
  deck.bind("network.check_steps", config.check_steps, {-1, max_steps},
            "The steps over which integers are compared with floats; -1: as many as are cheap.",
            OnResume::free);
  if (settings.values == neural::Values::float32) {
    for (char const* const key : {"network.fraction_bits", "network.check_steps"})
      deck.mark_unused(key, R"(network.values is "float")");
  }
  deck.bind("network.steps", config.steps, {0, max_steps},
            "0: up to the last row of inputs, or else 1,000.", OnResume::free);
  sources.start = deck.setting("network.start", {"random"}, any_float,
                               "The values before the first step. random is from -1 to 1.");
  sources.bias = deck.setting("network.bias", {}, any_float, "Added at every step.");
  sources.inputs =
      deck.paths("network.inputs", SparseSettings::max_batch,
                 "A CSV with a column for each fed neuron and a row a step, or one a member.");
  sources.outputs =
      deck.words("network.outputs", "The neurons to record at every step, or \"all\".");
  deck.bind("network.history_every", config.history_every, {0, max_steps},
            "Steps between rows of history; 0: eight for each doubling.");
  deck.bind("network.write_state", config.write_state, "Write state.csv; results.h5 has it anyway.",
            OnResume::free);
  deck.bind("network.write_wiring", config.write_wiring, "Write wiring.mtx.", OnResume::free);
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

std::string text_of(io::Path const& path) {
  return io::read_text(path, static_cast<std::size_t>(transfer::free_host_bytes() / 2));
}

void load_wiring(Sources const& sources, Config& config) {
  std::string text = text_of(sources.file[0]);
  WiringFile file = read_wiring(std::move(text), sources.file[0].string(), sources.wiring,
                                {transfer::free_host_bytes(), FLT_MAX});
  auto& [starts, columns, values] = file.matrix;
  config.wiring = {std::move(starts), std::move(columns), {values.begin(), values.end()}};
  config.names = std::move(file.names);
  config.warnings = file.warnings;
}

std::vector<float> load_values(io::Deck::Setting const& setting, Names const& names, int batch) {
  if (auto const* const number = std::get_if<double>(&setting))
    return {static_cast<float>(*number)};
  auto const* const path = std::get_if<io::Path>(&setting);
  if (path == nullptr) return {};
  if (2.0 * sizeof(float) * names.count() * batch > transfer::free_host_bytes()) {
    throw InputError(
        path->string() +
        ": too little memory for these values; lower network.neurons or network.batch");
  }
  return read_values(text_of(*path), path->string(), names, batch);
}

void load_feeds(std::vector<io::Path> const& paths, Config& config) {
  std::size_t const members = paths.size();
  config.settings.shared_feed = members <= 1;
  for (std::size_t member = 0; member < members; ++member) {
    Feed const feed = read_feed(text_of(paths[member]), paths[member].string(), config.names);
    if (member == 0) {
      config.settings.inputs = feed.neurons;
      config.feed_starts = feed.starts;
      config.feed.resize(feed.values.size() * members);
    }
    if (feed.neurons != config.settings.inputs || feed.starts != config.feed_starts ||
        feed.values.size() * members != config.feed.size()) {
      throw InputError(
          fmt::format("{} must have the header of {}, and as many rows for the same steps",
                      paths[member].string(), paths[0].string()));
    }
    for (std::size_t i = 0; i < feed.values.size(); ++i)
      config.feed[i * members + member] = feed.values[i];
  }
  auto const rows = static_cast<std::int64_t>(
      members == 0 ? default_steps : config.feed.size() / config.feed_width());
  if (config.steps == 0)
    config.steps =
        config.feed_starts.empty() ? rows : std::min(config.feed_starts.back() + 1, max_steps);
  if (members > 0 && config.feed_starts.empty() && rows < config.steps) {
    config.warnings.push_back(fmt::format(
        "network.inputs has {} rows under its header; the later steps got no input.", rows));
  }
}

std::vector<int> find_outputs(io::Deck const& deck, std::vector<std::string> const& words,
                              Names const& names) {
  std::vector<int> outputs;
  if (words.size() == 1 && io::lower_case(words[0]) == "all" && !names.find(words[0])) {
    outputs.resize(names.count());
    std::iota(outputs.begin(), outputs.end(), 0);
    return outputs;
  }
  std::set<int> seen;
  for (std::string const& word : words) {
    auto const neuron = names.find(word);
    if (!neuron) deck.refuse("network.outputs", "neurons, but " + names.unknown(word));
    if (!seen.insert(*neuron).second)
      deck.refuse("network.outputs", "without a repeat of " + io::excerpt(word));
    outputs.push_back(*neuron);
  }
  return outputs;
}

}  // namespace

std::size_t Config::feed_rows_by(std::int64_t count) const {
  if (feed_starts.empty())
    return feed.empty() ? 0 : std::min<std::size_t>(count, feed.size() / feed_width());
  return std::lower_bound(feed_starts.begin(), feed_starts.end(), count) - feed_starts.begin();
}

std::vector<float> Config::feed_from(std::int64_t step, int count, run::Share members) const {
  std::size_t const width = feed_width();
  std::vector<float> values;
  if (feed_starts.empty()) {
    values.assign(feed.data() + feed_rows_by(step) * width,
                  feed.data() + feed_rows_by(step + count) * width);
  } else {
    values.resize(count * width);
    for (int i = 0; i < count; ++i) {
      if (std::size_t const rows = feed_rows_by(step + i + 1); rows > 0)
        std::copy_n(&feed[(rows - 1) * width], width, &values[i * width]);
    }
  }
  if (settings.shared_feed) return values;
  auto const inputs = static_cast<std::int64_t>(values.size()) / settings.batch;
  return run::columns_of(values.data(), inputs, settings.batch, members);
}

double Config::connections() const {
  return wiring ? static_cast<double>(wiring->sources.size())
                : 0.5 * names.count() * (generated.least_inputs + generated.most_inputs);
}

std::shared_ptr<Config const> read_config(io::Deck& deck, std::uint64_t seed) {
  auto const made = std::make_shared<Config>();
  Config& config = *made;
  SparseSettings& settings = config.settings;
  config.seed = config.generated.seed = seed;
  Sources sources;
  read_wiring_keys(deck, config.generated, sources);
  read_step_keys(deck, config, sources);
  deck.refuse_unknown_keys();
  if (deck.keys_only()) return made;

  if (sources.inputs.size() > 1 && static_cast<int>(sources.inputs.size()) != settings.batch) {
    deck.refuse(
        "network.inputs",
        fmt::format("one file, or one for each of network.batch's {} members", settings.batch));
  }
  Stopwatch const clock;
  if (sources.file.empty()) {
    check_generated(deck, config.generated, sources.fan_in);
    config.names = {config.generated.neurons * config.generated.networks, 0};
  } else {
    if (config.generated.networks > 1)
      deck.refuse("network.networks", "1 beside network.file, whose separate networks are found");
    load_wiring(sources, config);
  }
  config.start = load_values(sources.start, config.names, settings.batch);
  settings.bias = load_values(sources.bias, config.names, 1);
  load_feeds(sources.inputs, config);
  settings.outputs = find_outputs(deck, sources.outputs, config.names);
  if (config.check_steps < 0) {
    constexpr double cheap_work = 2e9;  // In connections; about a second on a few cores.
    constexpr double launch_work = 1e4;
    config.check_steps = std::max<std::int64_t>(
        static_cast<std::int64_t>(cheap_work / (config.connections() + launch_work)), 16);
  }
  config.check_steps =
      settings.values == neural::Values::float32 ? 0 : std::min(config.check_steps, config.steps);
  config.reading_seconds = clock.seconds();
  return made;
}

}  // namespace yoke::network
