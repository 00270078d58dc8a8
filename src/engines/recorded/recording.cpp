#include "recording.hpp"

#include <algorithm>
#include <cmath>

#include "io/headings.hpp"
#include "yoke/core/digest.hpp"

namespace yoke::engines {
namespace {

// Training targets span this fraction of an action's range, so that later ones may exceed them.
constexpr double target_span = 0.5;

struct WindowEpisode final : physics::Episode {
  WindowEpisode(Columns const& read, neural::Window rows) : inputs(read), window(rows) {}

  void observe(float* observation) const override {
    std::copy_n(inputs.row(window.first + steps), inputs.count(), observation);
  }

  Columns const& inputs;
  neural::Window window;
  double error = 0;
};

}  // namespace

Recording::Recording(RecordingSettings const& settings, Readings readings,
                     physics::Labels const& units)
    : readings_(std::move(readings)),
      baseline_(readings_, settings.training_rows(readings_.inputs.rows())),
      windows_(settings, readings_, baseline_.slowest()),
      scaled_targets_(readings_.targets.values) {
  Columns const& inputs = readings_.inputs;
  Columns const& targets = readings_.targets;
  int const training = windows_.training_rows();
  labels_.observations = inputs.names;
  labels_.actions = targets.names;
  for (int column = 0; column < inputs.count(); ++column) {
    Spread const spread(inputs, column, training);
    labels_.observation_mean.push_back(static_cast<float>(spread.mean));
    labels_.observation_deviation.push_back(spread.deviation());
  }
  for (int column = 0; column < targets.count(); ++column) {
    Spread const spread(targets, column, training);
    auto const named = units.actions.empty()
                           ? std::vector<std::size_t>(1, column)
                           : io::find_heading(units.actions, targets.names[column]);
    bool const keeps_units = !named.empty() && named[0] < units.action_range.size();
    auto const centre = keeps_units ? units.action_centre[named[0]]
                                    : static_cast<float>((spread.least + spread.most) / 2);
    auto const range = keeps_units
                           ? units.action_range[named[0]]
                           : static_cast<float>((spread.most - spread.least) / 2 / target_span);
    labels_.action_centre.push_back(centre);
    labels_.action_range.push_back(range);
    weights_.push_back(static_cast<float>(1.0 * range * range / spread.variance / targets.count()));
    for (std::size_t i = column; i < scaled_targets_.size(); i += targets.count())
      scaled_targets_[i] = (scaled_targets_[i] - centre) / range;
  }
}

int Recording::judging_episodes(Purpose purpose, int /*asked*/) const {
  return static_cast<int>(windows_.judging(purpose).size());
}

std::unique_ptr<physics::Episode> Recording::start(RandomId const& id,
                                                   physics::Mode /*mode*/) const {
  return std::make_unique<WindowEpisode>(readings_.inputs, windows_.of(id));
}

void Recording::step(physics::Episode* const* episodes, float const* action, int count) const {
  for (int i = 0; i < count; ++i, action += actions()) {
    auto& episode = static_cast<WindowEpisode&>(*episodes[i]);
    int const row = episode.window.first + episode.steps++;
    float const* const target = &scaled_targets_[static_cast<std::size_t>(row) * actions()];
    if (row >= episode.window.scored)
      episode.error += neural::squared_error(action, target, weights_.data(), actions());
    episode.reward = reward(episode.window, episode.error);
    if (row + 1 == episode.window.end) episode.ending = physics::Ending::out_of_time;
  }
}

std::string Recording::digest() const {
  Digest digest;
  digest.add(readings_.inputs.values);
  digest.add(readings_.targets.values);
  digest.add(readings_.starts.data() + 1, readings_.starts.size() - 1);
  return digest.hex();
}

}  // namespace yoke::engines
