#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"
#include "recording.hpp"

namespace yoke::engines {
namespace {

using neural::Window;

// The parts of the segments that can be scored in the rows [first, end), each with its warm-up.
std::vector<Window> parts_in(Readings const& readings, int warm_up, int first, int end) {
  std::vector<Window> parts;
  auto const& starts = readings.starts;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    int const scored = std::max(starts[i] + warm_up, first);
    int const last = i + 1 < starts.size() ? std::min(starts[i + 1], end) : end;
    if (scored < last) parts.push_back({scored - warm_up, scored, last});
  }
  return parts;
}

std::vector<Window> tiled(std::vector<Window> const& parts, int length, int fewest) {
  std::vector<Window> windows;
  for (auto const [first, scored, end] : parts) {
    std::int64_t const rows = end - scored;
    int const count = std::max(math::divide_up(end - scored, length),
                               parts.size() == 1 ? std::min(fewest, end - scored) : 1);
    for (int i = 0; i < count; ++i) {
      int const shift = static_cast<int>(rows * i / count);
      windows.push_back(
          {first + shift, scored + shift, scored + static_cast<int>(rows * (i + 1) / count)});
    }
  }
  return windows;
}

int first_held_out(RecordingSettings const& settings, int rows) {
  return static_cast<int>(std::lround(rows * (1 - settings.held_out)));
}

void require_varying(Columns const& targets, int training_rows) {
  for (int column = 0; column < targets.count(); ++column) {
    int row = 1;
    while (row < training_rows && targets.row(row)[column] == targets.row(0)[column]) ++row;
    if (row < training_rows) continue;
    throw SettingError("task.targets",
                       fmt::format("columns that vary, and {} is the same in every training row",
                                   io::excerpt(targets.names[column])));
  }
}

}  // namespace

Windows::Lengths Windows::usual_lengths(RecordingSettings const& settings, Readings const& readings,
                                        double time_constant) {
  constexpr int least_window = 100;
  constexpr int least_warm_up = 20;
  constexpr double most_warm_up = 5000;
  int const rows = readings.inputs.rows();
  int const training = settings.training_rows(rows);
  int const held_out = first_held_out(settings, rows);
  auto const scores_half = [&](int warm_up, int first, int end) {
    int scored = 0;
    for (Window const& part : parts_in(readings, warm_up, first, end))
      scored += part.end - part.scored;
    return 2 * scored >= end - first;
  };
  auto const fits = [&](int warm_up) {
    return warm_up + std::max(settings.window, least_window) <= training &&
           scores_half(warm_up, 0, training) && scores_half(warm_up, training, held_out) &&
           scores_half(warm_up, held_out, rows);
  };
  int warm_up = static_cast<int>(std::min(6 * time_constant, most_warm_up));
  while (warm_up > least_warm_up && !fits(warm_up)) warm_up = warm_up * 3 / 4;
  warm_up = std::max(warm_up, least_warm_up);
  int const taken = settings.warm_up == settings.automatic ? warm_up : settings.warm_up;
  return {std::max(std::min(taken, training - taken), least_window), warm_up};
}

Windows::Windows(RecordingSettings const& settings, Readings const& readings, double time_constant)
    : lengths_(usual_lengths(settings, readings, time_constant)),
      training_rows_(settings.training_rows(readings.inputs.rows())) {
  if (settings.window != settings.automatic) lengths_.window = settings.window;
  if (settings.warm_up != settings.automatic) lengths_.warm_up = settings.warm_up;
  auto const [window, warm_up] = lengths_;
  int const rows = readings.inputs.rows();
  int const held_out = first_held_out(settings, rows);
  std::string const cause = readings.warnings.empty() ? "" : ". " + readings.warnings[0];
  if (training_rows_ < warm_up + window) {
    throw SettingError(
        "task.window",
        fmt::format("shorter: with task.warm_up it must fit in the {} training rows, of {} "
                    "complete ones in all{}",
                    training_rows_, rows, cause));
  }
  if (held_out == training_rows_) throw SettingError("task.validation", "enough for a row");
  if (rows - held_out < 2) throw SettingError("task.held_out", "enough for two rows");
  training_ = parts_in(readings, warm_up, 0, training_rows_);
  validation_ = tiled(parts_in(readings, warm_up, training_rows_, held_out), window, 1);
  // A standard error needs at least two test windows.
  test_ = tiled(parts_in(readings, warm_up, held_out, rows), window, 2);
  if (training_.empty() || validation_.empty() || test_.size() < 2) {
    throw SettingError("task.warm_up",
                       fmt::format("shorter than the runs of rows between the file's {} gaps{}",
                                   readings.starts.size() - 1, cause));
  }
  int scored = 0;
  for (Window const& part : training_) scored_so_far_.push_back(scored += part.end - part.scored);
  require_varying(readings.targets, training_rows_);
}

// A segment is drawn in proportion to its length. One shorter than a window is taken whole.
Window Windows::of(RandomId const& id) const {
  if (id.purpose != Purpose::training_episode) return judging(id.purpose).at(id.item);
  RandomSequence random(id);
  int const row = training_.size() == 1 ? 0 : static_cast<int>(random.below(scored_so_far_.back()));
  auto const [first, scored, end] =
      training_[std::upper_bound(scored_so_far_.begin(), scored_so_far_.end(), row) -
                scored_so_far_.begin()];
  int const length = std::min(lengths_.window, end - scored);
  int const shift = static_cast<int>(random.below(end - scored - length + 1));
  return {first + shift, scored + shift, scored + shift + length};
}

}  // namespace yoke::engines
