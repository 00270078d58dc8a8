#include "recording.hpp"

#include <algorithm>
#include <cmath>

#include "yoke/core/digest.hpp"

namespace yoke::evolve {
namespace {

// The training targets span this much of an action's range, so that later ones may go beyond them.
constexpr double target_span = 0.5;

struct Spread {
  Spread(Columns const& columns, int column, int rows)
      : least(columns.row(0)[column]), most(least) {
    for (int row = 0; row < rows; ++row) {
      double const value = columns.row(row)[column];
      mean += value;
      least = std::min(least, value);
      most = std::max(most, value);
    }
    mean /= rows;
    for (int row = 0; row < rows; ++row) {
      double const away = columns.row(row)[column] - mean;
      variance += away * away / rows;
    }
  }

  double least, most;
  double mean = 0, variance = 0;
};

struct Pass final : physics::Episode {
  Pass(Columns const& read, neural::Window rows) : inputs(read), window(rows) {}

  void observe(float* observation) const override {
    std::copy_n(inputs.row(window.first + steps), inputs.count(), observation);
  }

  Columns const& inputs;
  neural::Window window;
  double error = 0;
};

}  // namespace

Recording::Recording(Readings readings, RecordingSettings settings, neural::Policy const* policy)
    : readings_(std::move(readings)),
      settings_(std::move(settings)),
      scaled_targets_(readings_.targets.values) {
  auto const& [inputs, targets] = readings_;
  int const training = stretch(Purpose::training_episode).second;
  labels_.observations = inputs.names;
  labels_.actions = targets.names;
  for (int column = 0; column < inputs.count(); ++column) {
    Spread const spread(inputs, column, training);
    labels_.observation_mean.push_back(static_cast<float>(spread.mean));
    labels_.observation_deviation.push_back(
        spread.most > spread.least ? static_cast<float>(std::sqrt(spread.variance)) : 1);
  }
  bool const keeps_units = policy != nullptr && policy->output_range.size() == targets.names.size();
  for (int column = 0; column < targets.count(); ++column) {
    Spread const spread(targets, column, training);
    auto const centre = keeps_units ? policy->output_centre[column]
                                    : static_cast<float>((spread.least + spread.most) / 2);
    auto const range = keeps_units
                           ? policy->output_range[column]
                           : static_cast<float>((spread.most - spread.least) / 2 / target_span);
    labels_.action_centre.push_back(centre);
    labels_.action_range.push_back(range);
    weights_.push_back(static_cast<float>(1.0 * range * range / spread.variance / targets.count()));
    for (std::size_t i = column; i < scaled_targets_.size(); i += targets.count())
      scaled_targets_[i] = (scaled_targets_[i] - centre) / range;
  }
}

std::pair<int, int> Recording::stretch(Purpose purpose) const {
  int const rows = readings_.inputs.rows();
  if (purpose == Purpose::test_episode) return {held_out_start(), rows};
  int const validation = settings_.validation_start(rows);
  return purpose == Purpose::validation_episode ? std::pair(validation, held_out_start())
                                                : std::pair(0, validation);
}

int Recording::judging_episodes(Purpose purpose, int /*asked*/) const {
  auto const [first, end] = stretch(purpose);
  int const least = purpose == Purpose::test_episode ? 2 : 1;  // An error needs two.
  return std::max(math::divide_up(end - first, settings_.window), least);
}

neural::Window Recording::window(RandomId const& id) const {
  auto const [first, end] = stretch(id.purpose);
  int const warm_up = settings_.warm_up;
  if (id.purpose == Purpose::training_episode) {
    int const start =
        static_cast<int>(RandomSequence(id).below(end - warm_up - settings_.window + 1));
    return {start, start + warm_up, start + warm_up + settings_.window};
  }
  std::int64_t const rows = end - first;
  int const count = judging_episodes(id.purpose, 0);
  int const scored = first + static_cast<int>(rows * id.item / count);
  return {scored - warm_up, scored, first + static_cast<int>(rows * (id.item + 1) / count)};
}

std::unique_ptr<physics::Episode> Recording::start(RandomId const& id,
                                                   physics::Mode /*mode*/) const {
  return std::make_unique<Pass>(readings_.inputs, window(id));
}

void Recording::step(physics::Episode* const* episodes, float const* action, int count) const {
  for (int i = 0; i < count; ++i, action += actions()) {
    auto& pass = static_cast<Pass&>(*episodes[i]);
    int const row = pass.window.first + pass.steps++;
    float const* const target = &scaled_targets_[static_cast<std::size_t>(row) * actions()];
    if (row >= pass.window.scored)
      pass.error += neural::squared_error(action, target, weights_.data(), actions());
    pass.reward = reward(pass.window, pass.error);
    if (row + 1 == pass.window.end) pass.ending = physics::Ending::out_of_time;
  }
}

std::string Recording::digest() const {
  Digest digest;
  digest.add(readings_.inputs.values);
  digest.add(readings_.targets.values);
  return digest.hex();
}

}  // namespace yoke::evolve
