#include "founders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "labels.hpp"
#include "yoke/core/error.hpp"
#include "yoke/io/checkpoint.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

void require_same_cell(io::Deck const& deck, neural::Shape const& now,
                       neural::Shape const& earlier) {
  auto const require = [&](bool same, char const* key, auto const& value) {
    if (!same) deck.refuse(key, fmt::format("{}, as in evolve.start", value));
  };
  require(now.cell == earlier.cell, "controller.cell",
          neural::cell_names.at(static_cast<int>(earlier.cell)));
  require(now.hidden == earlier.hidden, "controller.hidden", earlier.hidden);
  require(now.links() == earlier.links(), "controller.fan_in", earlier.fan_in);
}

Founders from_policy(io::Deck const& deck, io::Path const& path, neural::Shape const& shape) {
  neural::Policy policy = read_policy(path);
  require_same_cell(deck, shape, policy.shape);
  policy.genome.insert(policy.genome.end(), policy.body.begin(), policy.body.end());

  // As if from so many steps that the next generations hardly move them.
  constexpr double steps = 1e6;
  std::size_t const inputs = policy.mean.size();
  std::vector<double> totals(3 * inputs, steps);
  for (std::size_t i = 0; i < inputs; ++i) {
    double const mean = policy.mean[i];
    double const deviation = policy.scale[i] == 0 ? 1 : 1.0 / policy.scale[i];
    totals[inputs + i] *= mean;
    totals[2 * inputs + i] *= deviation * deviation + mean * mean;
  }
  if (policy.shape.outputs != shape.outputs) policy.genome.clear();
  return {{policy.genome}, totals, policy.mean, policy.scale};
}

// The rows of an earlier search's state that are genomes, best first.
std::vector<std::size_t> genome_rows(io::Hdf5Reader const& checkpoint, Config const& earlier) {
  if (earlier.algorithm == Algorithm::es || earlier.algorithm == Algorithm::cma) return {0};
  std::vector<std::size_t> rows(earlier.algorithm == Algorithm::ga ? earlier.population
                                                                   : earlier.archive.cells);
  std::iota(rows.begin(), rows.end(), 0);
  if (earlier.algorithm == Algorithm::ga) return rows;
  auto const fitness = checkpoint.read<double>("search_scalars");
  std::stable_sort(rows.begin(), rows.end(),
                   [&](auto a, auto b) { return fitness[a] > fitness[b]; });
  while (rows.size() > 1 && std::isinf(fitness[rows.back()])) rows.pop_back();
  return rows;
}

Founders from_checkpoint(io::Deck const& deck, io::Path const& path, neural::Shape const& shape) {
  io::verify_checkpoint(path);
  io::Hdf5Reader const checkpoint(path);
  io::Deck earlier_deck(checkpoint.text("deck"), path.string());
  earlier_deck.read_keys_only();
  earlier_deck.choice("workload", {}, {"evolve"}, {});
  Config const earlier = read_config(earlier_deck, 0);
  require_same_cell(deck, shape, {earlier.cell, 0, earlier.hidden, 0, earlier.fan_in});
  Founders founders = {{},
                       checkpoint.read<double>("search_totals"),
                       checkpoint.read<float>("search_mean"),
                       checkpoint.read<float>("search_scale")};
  for (std::size_t const row : genome_rows(checkpoint, earlier))
    founders.genomes.push_back(checkpoint.read_row("search_genomes", row));
  return founders;
}

io::Path start_file(io::Deck const& deck, Config const& config) {
  io::Path path = is_directory(config.start) ? config.start / "checkpoint.h5" : config.start;
  if (!exists(path))
    deck.refuse("evolve.start", "a policy that exists, or a folder with a checkpoint.h5");
  return path;
}

void rearrange(std::vector<float>& genome, neural::Shape const& shape, Matching const& matching) {
  std::vector<float> const old = genome;
  std::vector<int> features = matching.inputs;
  for (int unit = 0; unit < shape.hidden; ++unit) features.push_back(shape.inputs + unit);
  auto const put = [&](std::vector<float> const& values, int place) {
    std::copy(values.begin(), values.end(), genome.begin() + place);
  };
  if (shape.cell == neural::Cell::sparse) {
    for (int gene = shape.link_sources(); gene < shape.readout(); ++gene) {
      auto const moved = std::find(features.begin(), features.end(), static_cast<int>(old[gene]));
      if (moved != features.end()) genome[gene] = static_cast<float>(moved - features.begin());
    }
  } else {
    for (int input = 0; input < shape.inputs; ++input) {
      std::copy_n(old.data() + shape.input_weights() + features[input] * shape.columns(),
                  shape.columns(), genome.data() + shape.input_weights() + input * shape.columns());
    }
  }
  for (int output = 0; output < shape.outputs; ++output) {
    put(gathered(&old[shape.readout() + matching.outputs[output] * shape.features()], features),
        shape.readout() + output * shape.features());
  }
  put(gathered(&old[shape.readout_bias()], matching.outputs), shape.readout_bias());
  put(gathered(old.data() + shape.genes(), matching.body), shape.genes());
}

// The readout is linear, so it can give the same predictions in the task's own scale.
void convert_units(std::vector<float>& genome, neural::Shape const& shape, Matching const& matching,
                   physics::Labels const& from, physics::Labels const& to) {
  if (from.action_range.empty() || to.action_range.empty()) return;
  for (int output = 0; output < shape.outputs; ++output) {
    int const earlier = matching.outputs[output];
    float const factor = from.action_range.at(earlier) / to.action_range.at(output);
    float* const weights = &genome[shape.readout() + output * shape.features()];
    for (int feature = 0; feature < shape.features(); ++feature) weights[feature] *= factor;
    float& bias = genome[shape.readout_bias() + output];
    bias = factor * bias +
           (from.action_centre.at(earlier) - to.action_centre.at(output)) / to.action_range[output];
  }
}

void require_same_names(io::Path const& checkpoint, physics::Task const& task) {
  physics::Labels const earlier = load_labels(checkpoint);
  Matching const matching(earlier, task);
  auto const fits = [](auto const& names, std::size_t count) {
    return names.empty() || names.size() == count;
  };
  bool const same_sizes =
      fits(earlier.observations, task.observations()) && fits(earlier.actions, task.actions());
  if (same_sizes && matching.complaint.empty() && matching.keeps_order()) return;
  throw InputError(fmt::format(
      "cannot resume: {}. Put that right, or go on in another --out with evolve.start",
      !same_sizes                   ? "the task has another number of observations or actions"
      : !matching.complaint.empty() ? matching.complaint
                                    : "the task has its observations or actions in another order"));
}

Founders from_earlier_run(io::Deck const& deck, Config const& config, physics::Task const& task) {
  neural::Shape const shape = config.shape(task);
  io::Path const path = start_file(deck, config);
  Founders founders = path.extension() == ".h5" ? from_checkpoint(deck, path, shape)
                                                : from_policy(deck, path, shape);
  int const genes = shape.genes() + task.body_genes();
  int const found = static_cast<int>(founders.genomes[0].size());
  physics::Labels const earlier = earlier_labels(deck, config);
  if (static_cast<int>(founders.mean.size()) != shape.inputs ||
      (!earlier.actions.empty() && static_cast<int>(earlier.actions.size()) != shape.outputs) ||
      (found != genes && found != shape.genes())) {
    deck.refuse(
        "evolve.start",
        fmt::format("from a task like this one, with {} observations, {} actions and {} body genes",
                    shape.inputs, shape.outputs, task.body_genes()));
  }
  Matching const matching(earlier, task);
  if (!matching.complaint.empty())
    deck.refuse("evolve.start", "from a task with the same names, but " + matching.complaint);
  physics::Labels const labels = task.labels();
  for (auto& genome : founders.genomes) {
    genome.resize(genes);
    rearrange(genome, shape, matching);
    convert_units(genome, shape, matching, earlier, labels);
  }
  founders.mean = gathered(founders.mean.data(), matching.inputs);
  founders.scale = gathered(founders.scale.data(), matching.inputs);
  for (auto power = founders.totals.begin(); power != founders.totals.end(); power += shape.inputs)
    std::copy_n(gathered(&*power, matching.inputs).begin(), shape.inputs, power);
  return founders;
}

}  // namespace

physics::Labels earlier_labels(io::Deck const& deck, Config const& config) {
  if (!deck.checkpoint().empty()) return load_labels(deck.checkpoint());
  if (config.start.empty()) return {};
  io::Path const path = start_file(deck, config);
  if (path.extension() != ".h5") return labels_of(read_policy(path));
  io::verify_checkpoint(path);
  return load_labels(path);
}

Founders read_founders(io::Deck const& deck, Config const& config, physics::Task const& task) {
  if (!deck.checkpoint().empty()) require_same_names(deck.checkpoint(), task);
  physics::Labels const labels = task.labels();
  Founders founders;
  if (!config.start.empty()) {
    founders = from_earlier_run(deck, config, task);
  } else if (config.normalise) {
    founders.mean = labels.observation_mean;
    for (float const deviation : labels.observation_deviation)
      founders.scale.push_back(1 / deviation);
  }
  founders.settled = !labels.observation_mean.empty();
  return founders;
}

}  // namespace yoke::evolve
