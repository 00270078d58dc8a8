#include "config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>

#include "io/text.hpp"
#include "neural/sparse/requirements.hpp"
#include "tables.hpp"
#include "transfer/device.hpp"
#include "wiring_keys.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/run/columns.hpp"

namespace yoke::network {
namespace {

using io::OnResume;
using neural::SparseSettings;

constexpr int default_steps = 1000;
constexpr std::int64_t max_steps = 1'000'000'000'000;
constexpr io::Limits<double> any_float = {-FLT_MAX, FLT_MAX};

// Values of the keys that can be interpreted only once the files have been read.
struct Sources {
  std::vector<io::Path> inputs;
  io::Deck::Setting start, bias;
  std::vector<std::string> outputs;
};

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
  config.seed = seed;
  Sources sources;
  WiringKeys wiring(deck, seed, Neurons::rate);
  read_step_keys(deck, config, sources);
  deck.refuse_unknown_keys();
  if (deck.keys_only()) return made;

  if (sources.inputs.size() > 1 && static_cast<int>(sources.inputs.size()) != settings.batch) {
    deck.refuse(
        "network.inputs",
        fmt::format("one file, or one for each of network.batch's {} members", settings.batch));
  }
  Stopwatch const clock;
  WiringFile file = wiring.load(deck);
  config.generated = wiring.generated;
  config.names = std::move(file.names);
  config.warnings = file.warnings;
  if (auto& [starts, columns, values] = file.matrix; wiring.has_file())
    config.wiring = {std::move(starts), std::move(columns), {values.begin(), values.end()}};
  config.start = load_values(sources.start, config.names, settings.batch);
  settings.bias = load_values(sources.bias, config.names, 1);
  load_feeds(sources.inputs, config);
  settings.outputs = find_neurons(deck, "network.outputs", sources.outputs, config.names);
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
