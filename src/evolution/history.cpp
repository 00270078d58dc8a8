#include "history.hpp"

#include <algorithm>
#include <cmath>

namespace yoke::evolution {
namespace {

bool restarts(Config const& config) { return config.restart_after > 0 && !has_archive(config); }

}  // namespace

History::History(Config const& config, bool has_oracle) : config_(config), has_oracle_(has_oracle) {
  auto& columns = table_.columns = {{"generation"},
                                    {"steps"},
                                    {"best_fitness", "reward"},
                                    {"validation_fitness", "reward"},
                                    {"top_training_fitness", "reward"},
                                    {"mean_training_fitness", "reward"},
                                    {"training_fall_rate"},
                                    {"broken_episodes"}};
  if (has_archive(config))
    columns.insert(columns.end(), {{"filled_cells"}, {"mean_elite_fitness", "reward"}});
  if (!config.curriculum.scores.empty()) columns.push_back({"curriculum"});
  if (restarts(config)) columns.push_back({"restarts"});
  if (has_oracle) columns.push_back({"batched_fitness", "reward"});
}

Easing History::easing() const {
  Curriculum const& curriculum = config_.curriculum;
  Easing easing;
  if (level_ < 1)
    easing.terrain = static_cast<float>(curriculum.terrain + level_ * (1 - curriculum.terrain));
  if (auto const& steps = curriculum.steps; !steps.empty())
    easing.steps = static_cast<int>(std::lround(steps[0] + level_ * (steps[1] - steps[0])));
  return easing;
}

void History::add(Row const& row) {
  std::vector<double> values = {generations() + 1.0,
                                latest(steps_column, 0) + row.steps,
                                std::max(row.validation, latest(best_column, no_score)),
                                row.validation,
                                row.top_training,
                                row.mean_training,
                                row.fall_rate,
                                row.broken};
  if (has_archive(config_)) values.insert(values.end(), {row.filled_cells, row.mean_elite});
  if (!config_.curriculum.scores.empty()) values.push_back(level_);
  if (restarts(config_)) values.push_back(attempt_.number);
  if (has_oracle_) values.push_back(row.batched);
  table_.add_row(values);
  follow(generations() - 1);
}

void History::restore(std::vector<double> const& values) {
  table_.values = values;
  attempt_ = {};
  level_ = 0;
  record_ = no_score;
  record_generation_ = 0;
  for (int row = 0; row < generations(); ++row) follow(row);
}

void History::follow(int row) {
  // The level never falls, although a harder task lowers the score.
  if (auto const& scores = config_.curriculum.scores; !scores.empty())
    level_ = std::clamp(
        (table_.at(row, mean_training_column) - scores[0]) / (scores[1] - scores[0]), level_, 1.0);
  // The last row before a validation has the verdict on the one before, even with an oracle.
  int const next = row + 1;
  if (!restarts(config_) || next % config_.validate_every != 0) return;
  if (double const score = table_.at(row, validation_column); score > record_) {
    record_ = score;
    record_generation_ = next;
  }
  if (next - record_generation_ < config_.restart_after) return;
  attempt_ = {attempt_.number + 1, next};
  level_ = 0;
  record_ = no_score;
}

}  // namespace yoke::evolution
