#include <algorithm>
#include <cmath>

#include "score.hpp"

namespace yoke::evolution {
namespace {

// Returns a row for each episode that has sums: its steps, and then those.
std::vector<double> sums_of(Outcome const* episodes, int count, std::size_t inputs) {
  std::vector<double> rows;
  for (Outcome const* episode = episodes; episode != episodes + count; ++episode) {
    auto const& sums = episode->observation_sums;
    if (episode->steps == 0 || sums.empty()) continue;
    if (sums.size() != 2 * inputs)
      throw std::length_error("observation_sums needs two values for each observation");
    rows.push_back(episode->steps);
    rows.insert(rows.end(), sums.begin(), sums.end());
  }
  return rows;
}

// Adds such rows to `totals`, which is laid out as in ObservationStats. Returns their number.
int add_totals(std::vector<double>& totals, std::vector<double> const& rows) {
  std::size_t const inputs = totals.size() / 3;
  int count = 0;
  for (std::size_t first = 0; first < rows.size(); first += 1 + 2 * inputs, ++count) {
    for (std::size_t i = 0; i < inputs; ++i) totals[i] += rows[first];
    for (std::size_t i = 0; i < 2 * inputs; ++i) totals[inputs + i] += rows[first + 1 + i];
  }
  return count;
}

std::pair<double, double> mean_and_variance(std::vector<double> const& totals, std::size_t input) {
  std::size_t const inputs = totals.size() / 3;
  double const mean = totals[inputs + input] / totals[input];
  return {mean, totals[2 * inputs + input] / totals[input] - mean * mean};
}

}  // namespace

void add_observations(ObservationStats& stats, Outcome const* episodes, int count,
                      double variance_floor, search::Shards const& shards) {
  add_totals(stats.totals, shards.allgatherv(sums_of(episodes, count, stats.mean.size())));
  for (std::size_t i = 0; i < stats.mean.size() && stats.totals[i] > 0; ++i) {
    auto const [mean, variance] = mean_and_variance(stats.totals, i);
    stats.mean[i] = static_cast<float>(mean);
    stats.scale[i] = static_cast<float>(1 / std::sqrt(std::fmax(variance, variance_floor)));
  }
}

std::vector<int> archive_cells(Config const& config, TaskSpec const& task,
                               Outcome const* episodes) {
  std::vector<int> inputs;
  for (Descriptor const& axis : config.descriptors) inputs.push_back(observation_of(axis, task));
  std::vector<int> cells(config.population);
  for (int& cell : cells) {
    if (episodes->steps > 0 && episodes->ending != physics::Ending::broken &&
        episodes->observation_sums.empty())
      throw SettingError("evolve.algorithm",
                         "another, unless the evaluator gives observation_sums");
    std::vector<double> totals(3 * task.observations);
    if (add_totals(totals, sums_of(episodes, config.episodes, task.observations)) < config.episodes)
      cell = -1;
    episodes += config.episodes;
    for (std::size_t i = 0; cell >= 0 && i < inputs.size(); ++i) {
      Descriptor const& axis = config.descriptors[i];
      auto const [mean, variance] = mean_and_variance(totals, inputs[i]);
      double const value = axis.deviation ? std::sqrt(std::fmax(variance, 0.0)) : mean;
      double const place = (value - axis.low) / (axis.high - axis.low) * axis.cells;
      cell =
          cell * axis.cells + static_cast<int>(std::fmin(std::fmax(place, 0.0), axis.cells - 1.0));
    }
  }
  return cells;
}

}  // namespace yoke::evolution
