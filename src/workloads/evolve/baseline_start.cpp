#include <cmath>
#include <numeric>

#include "checkpoint.hpp"

namespace yoke::evolve {
namespace {

enum Gate { reset_gate, update_gate, candidate_gate };

// A lag's input has this root mean square, within which tanh is nearly straight.
constexpr double linear_range = 0.1;

// Returns the bias of an update gate with which a unit follows its candidate at that rate.
float bias_for(double rate) { return math::log(static_cast<float>(std::max(1 / rate - 1, 1e-3))); }

double root_mean_square(engines::Recording const& recording, std::vector<double> const& weights) {
  physics::Labels const labels = recording.labels();
  int const rows = recording.windows().training_rows();
  double squares = 0;
  for (int row = 0; row < rows; ++row) {
    float const* const input = recording.readings().inputs.row(row);
    double sum = 0;
    for (std::size_t i = 0; i < weights.size(); ++i)
      sum += weights[i] * (input[i] - labels.observation_mean[i]) / labels.observation_deviation[i];
    squares += sum * sum;
  }
  return std::sqrt(squares / rows);
}

}  // namespace

void start_from_baseline(Setup& setup) {
  engines::Recording const& recording = *setup.recording;
  auto const& lags = recording.baseline().lags();
  neural::Shape const shape = setup.shape();
  if (shape.cell != neural::Cell::gru || shape.hidden < shape.outputs || lags.empty() ||
      !setup.config.normalise)
    return;

  // The spare units are random, and their time constants fall by fours from twice the slowest one.
  std::vector<float> genome = neural::initial_spread(shape, setup.config.initial_scale);
  for (int i = 0; i < shape.genes(); ++i)
    genome[i] *= normals({setup.config.seed, Purpose::initial_genes}, i)[0];
  auto const column = [&](Gate gate, int unit) { return gate * shape.hidden + unit; };
  for (int unit = shape.outputs; unit < shape.hidden; ++unit) {
    double const time =
        std::ldexp(2 * recording.baseline().slowest(), -2 * ((unit - shape.outputs) % 4));
    genome[column(update_gate, unit)] = bias_for(1 / std::max(time, 2.0));
  }

  for (int unit = 0; unit < shape.outputs; ++unit) {
    engines::Lag const& lag = lags[unit];
    double const range = setup.spec.labels.action_range[unit];
    double const gain =
        std::max(root_mean_square(recording, lag.slow), 1e-3 * range) / linear_range;
    auto const weight = [&](int feature, Gate gate) -> float& {
      return genome[shape.input_weights() + feature * shape.columns() + column(gate, unit)];
    };
    for (int feature = 0; feature < shape.features(); ++feature)
      weight(feature, reset_gate) = weight(feature, update_gate) = weight(feature, candidate_gate) =
          0;
    genome[column(update_gate, unit)] = bias_for(lag.rate);
    float* const readout = &genome[shape.readout() + unit * shape.features()];
    for (int input = 0; input < shape.inputs; ++input) {
      weight(input, candidate_gate) = static_cast<float>(lag.slow[input] / gain);
      readout[input] = static_cast<float>(lag.direct[input] / range);
    }
    readout[shape.inputs + unit] = static_cast<float>(gain / range);
    genome[shape.readout_bias() + unit] =
        static_cast<float>((lag.offset - setup.spec.labels.action_centre[unit]) / range);
  }
  setup.config.initial_population = {genome};
}

}  // namespace yoke::evolve
