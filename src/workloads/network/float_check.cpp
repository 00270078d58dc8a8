#include <algorithm>
#include <cmath>

#include "results.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/run/columns.hpp"

namespace yoke::network {
namespace {

constexpr run::Share first_member = {0, 1};

std::vector<float> checked_state(Config const& config, neural::Values values) {
  neural::SparseSettings settings = config.settings;
  if (values == neural::Values::float32) settings.value_bits = neural::SparseSettings::automatic;
  settings.values = values;
  settings.batch = 1;
  settings.shared_feed = true;
  settings.outputs.clear();
  auto const network = start_network(config, settings, first_member);
  constexpr double work_between_signals = 1e8;
  auto const pace = static_cast<std::int64_t>(
      std::clamp(work_between_signals / (config.connections() + 1), 1.0, 1024.0));
  for (std::int64_t step = 0; step < config.check_steps; step += pace) {
    throw_if_stopped();
    auto const count = static_cast<int>(std::min(pace, config.check_steps - step));
    network->advance(count, config.feed_from(step, count, first_member));
  }
  return network->values();
}

}  // namespace

FloatCheck check_against_float(Config const& config, std::vector<float> const& state) {
  Stopwatch const clock;
  std::vector<float> const whole =
      config.check_steps == config.steps
          ? run::columns_of(state.data(), config.names.count(), config.settings.batch, first_member)
          : checked_state(config, config.settings.values);
  std::vector<float> const real = checked_state(config, neural::Values::float32);
  FloatCheck check{config.check_steps};
  double differences = 0;
  double wholes = 0;
  double reals = 0;
  for (std::size_t i = 0; i < real.size(); ++i) {
    double const difference = double{whole[i]} - real[i];
    check.largest_error = std::max(check.largest_error, std::abs(difference));
    differences += difference * difference;
    wholes += double{whole[i]} * whole[i];
    reals += double{real[i]} * real[i];
  }
  if (differences > 0) check.relative_error = std::sqrt(differences / std::max(wholes, reals));
  check.seconds = clock.seconds();
  return check;
}

}  // namespace yoke::network
