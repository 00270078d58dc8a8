#include <algorithm>
#include <cmath>

#include "score.hpp"

namespace yoke::evolution {
namespace {

// Adds to `totals`, laid out as in ObservationStats. Returns whether every episode had sums.
bool add_totals(std::vector<double>& totals, Outcome const* episodes, int count) {
  std::size_t const inputs = totals.size() / 3;
  bool all = true;
  for (Outcome const* episode = episodes; episode != episodes + count; ++episode) {
    if (episode->steps == 0 || episode->observation_sums.empty()) {
      all = false;
      continue;
    }
    if (episode->observation_sums.size() != 2 * inputs)
      throw std::length_error("observation_sums needs two values for each observation");
    for (std::size_t i = 0; i < inputs; ++i) totals[i] += episode->steps;
    for (std::size_t i = 0; i < 2 * inputs; ++i) totals[inputs + i] += episode->observation_sums[i];
  }
  return all;
}

std::pair<double, double> mean_and_variance(std::vector<double> const& totals, std::size_t input) {
  std::size_t const inputs = totals.size() / 3;
  double const mean = totals[inputs + input] / totals[input];
  return {mean, totals[2 * inputs + input] / totals[input] - mean * mean};
}

}  // namespace

void add_observations(ObservationStats& stats, Outcome const* episodes, int count,
                      double variance_floor) {
  add_totals(stats.totals, episodes, count);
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
    if (!add_totals(totals, episodes, config.episodes)) cell = -1;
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
