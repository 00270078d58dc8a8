
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checkpoint.hpp"
#include "evolution/matching.hpp"
#include "io/checkpoint.hpp"

namespace yoke::evolve {
namespace {

using evolution::Algorithm;
using evolution::gathered;
using evolution::Matching;

EarlierRun from_policy(neural::Policy policy) {
  policy.genome.insert(policy.genome.end(), policy.body.begin(), policy.body.end());
  // The statistics count as if from so many steps that the next generations hardly move them.
  constexpr double steps = 1e6;
  std::size_t const inputs = policy.mean.size();
  std::vector<double> totals(3 * inputs, steps);
  for (std::size_t i = 0; i < inputs; ++i) {
    double const mean = policy.mean[i];
    double const deviation = policy.scale[i] == 0 ? 1 : 1.0 / policy.scale[i];
    totals[inputs + i] *= mean;
    totals[2 * inputs + i] *= deviation * deviation + mean * mean;
  }
  return {evolution::labels_of(policy),
          policy.shape,
          {policy.genome},
          {totals, policy.mean, policy.scale}};
}

// Returns the rows of a search's state that are genomes, best first.
std::vector<std::size_t> genome_rows(evolution::Config const& config,
                                     std::vector<double> const& fitness) {
  if (config.algorithm != Algorithm::ga && !has_archive(config)) return {0};
  std::vector<std::size_t> rows(has_archive(config) ? config.archive.cells : config.population);
  std::iota(rows.begin(), rows.end(), 0);
  if (config.algorithm == Algorithm::ga) return rows;
  std::stable_sort(rows.begin(), rows.end(),
                   [&](auto a, auto b) { return fitness[a] > fitness[b]; });
  while (rows.size() > 1 && std::isinf(fitness[rows.back()])) rows.pop_back();
  return rows;
}

EarlierRun from_checkpoint(io::Path const& path) {
  io::verify_checkpoint(path);
  io::Hdf5Reader const file(path);
  io::Deck stored(file.text("deck"), path.string());
  stored.read_keys_only();
  stored.choice("workload", {}, {"evolve"}, {});
  evolution::Config config;
  declare(stored, config);
  auto const snapshot = load_snapshot(file, "", config.algorithm);
  auto const inputs = static_cast<int>(snapshot.stats.mean.size());
  physics::Labels const labels = load_labels(path);
  EarlierRun earlier = {labels,
                        shape_of(config, {inputs, static_cast<int>(labels.actions.size())}),
                        {},
                        snapshot.stats};
  for (std::size_t const row : genome_rows(config, snapshot.search_scalars))
    earlier.genomes.push_back(snapshot.search_row(row));
  return earlier;
}

void require_same_shape(EarlierRun const& earlier, Setup const& setup) {
  auto const require = [&](bool same, char const* key, auto const& value) {
    if (!same) throw SettingError(key, fmt::format("{}, as in evolve.start", value));
  };
  neural::Shape const now = setup.shape();
  neural::Shape const& was = earlier.shape;
  require(now.cell == was.cell, "controller.cell",
          neural::cell_names.at(static_cast<int>(was.cell)));
  require(now.layers() == was.layers(), "controller.layers",
          fmt::format("[{}]", fmt::join(was.layers(), ", ")));
  require(now.hidden == was.hidden, "controller.hidden", was.hidden);
  require(now.links() == was.links(), "controller.fan_in", was.fan_in);
  auto const genes = static_cast<int>(earlier.genomes[0].size());
  if (was.inputs != now.inputs || (was.outputs != 0 && was.outputs != now.outputs) ||
      (genes != setup.genes() && genes != now.genes())) {
    throw SettingError(
        "evolve.start",
        fmt::format("from a task like this one, with {} observations, {} actions and {} body genes",
                    now.inputs, now.outputs, setup.spec.body_genes));
  }
}

}  // namespace

EarlierRun read_earlier_run(io::Path const& start) {
  io::Path const path = is_directory(start) ? start / "checkpoint.h5" : start;
  if (!exists(path))
    throw SettingError("evolve.start", "a policy that exists, or a folder with a checkpoint.h5");
  return path.extension() == ".h5" ? from_checkpoint(path) : from_policy(neural::read_policy(path));
}

void warm_start(EarlierRun earlier, Setup& setup) {
  require_same_shape(earlier, setup);
  Matching const matching(earlier.labels, setup.spec);
  if (!matching.complaint.empty())
    throw SettingError("evolve.start",
                       "from a task with the same names, but " + matching.complaint);
  for (auto& genome : earlier.genomes) {
    genome.resize(setup.genes());
    matching.rearrange(genome, setup.shape());
    matching.convert_units(genome, setup.shape(), earlier.labels, setup.spec.labels);
  }
  setup.config.initial_population = std::move(earlier.genomes);
  auto& [totals, mean, scale] = setup.config.initial_stats = std::move(earlier.stats);
  mean = gathered(mean.data(), matching.inputs);
  scale = gathered(scale.data(), matching.inputs);
  for (std::size_t first = 0; first < totals.size(); first += mean.size())
    std::copy_n(gathered(&totals[first], matching.inputs).begin(), mean.size(), &totals[first]);
}

void require_same_names(physics::Labels const& earlier, evolution::TaskSpec const& task) {
  Matching const matching(earlier, task);
  auto const fits = [](auto const& names, std::size_t count) {
    return names.empty() || names.size() == count;
  };
  bool const same_sizes =
      fits(earlier.observations, task.observations) && fits(earlier.actions, task.actions);
  if (same_sizes && matching.complaint.empty() && matching.keeps_order()) return;
  throw InputError(fmt::format(
      "cannot resume: {}. Put that right, or go on in another --out with evolve.start",
      !same_sizes                   ? "the task has another number of observations or actions"
      : !matching.complaint.empty() ? matching.complaint
                                    : "the task has its observations or actions in another order"));
}

}  // namespace yoke::evolve
