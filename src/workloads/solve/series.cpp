#include "series.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "advice.hpp"
#include "yoke/core/detail/stopwatch.hpp"

namespace yoke::solve {

Series::Series(Config const& config, FrameSink sink) : config_(config) {
  Stopwatch const clock;
  solver_ = make_solver(*config.system, config.settings, std::move(sink));
  setup_seconds_ = clock.seconds();
}

bool Series::done() const {
  if (reason_of(config_, *solver_) == Reason::limit)
    return solver_->iterations() >= config_.max_iterations;
  return solver_->side() + 1 == config_.system->sides();
}

bool Series::overshot() const {
  int most = solver_->iterations();
  for (Outcome const& each : finished_) most = std::max(most, each.iterations);
  return most > config_.max_iterations;
}

void Series::advance() {
  if (reason_of(config_, *solver_) == Reason::limit)
    return solver_->advance(config_.max_iterations);
  solver_->flush();
  if (first_failure_.empty()) first_failure_ = current_failure();
  finished_.push_back(outcome());
  std::vector<double> const x = solver_->solution();
  solutions_.insert(solutions_.end(), x.begin(), x.end());
  solver_->select(*config_.system, solver_->side() + 1);
}

std::int64_t Series::iterations() const {
  std::int64_t sum = solver_->iterations();
  for (Outcome const& each : finished_) sum += each.iterations;
  return sum;
}

Outcome Series::outcome() const {
  return {reason_of(config_, *solver_), solver_->iterations(), solver_->true_residual(),
          solver_->scaled_residual()};
}

std::vector<Outcome> Series::outcomes() const {
  std::vector<Outcome> all = finished_;
  all.push_back(outcome());
  return all;
}

std::vector<double> Series::solutions() const {
  std::vector<double> all = solver_->solution();
  all.insert(all.begin(), solutions_.begin(), solutions_.end());
  all.resize(std::size_t{1} * config_.system->rows() * config_.system->sides(),
             std::numeric_limits<double>::quiet_NaN());
  return all;
}

std::string Series::current_failure() const {
  std::string failure = failure_of(config_, *solver_);
  int const sides = config_.system->sides();
  if (failure.empty() || sides == 1) return failure;
  return fmt::format("right-hand side {} of {}: {}", solver_->side() + 1, sides, failure);
}

std::string Series::failure() const {
  std::string failure = first_failure_.empty() ? current_failure() : first_failure_;
  if (int const reached = solver_->side() + 1; reached < config_.system->sides())
    failure += fmt::format(". The run has stopped at right-hand side {}", reached);
  return failure;
}

void Series::save(io::Hdf5Writer& checkpoint) const {
  solver_->save(checkpoint);
  if (finished_.empty()) return;
  std::vector<double> numbers;
  for (auto const& [reason, iterations, residual, scaled] : finished_)
    numbers.insert(numbers.end(),
                   {1.0 * static_cast<int>(reason), 1.0 * iterations, residual, scaled});
  checkpoint.note("first_failure", first_failure_);
  checkpoint.write_values("outcomes", numbers);
  checkpoint.write_values("solutions", solutions_);
}

void Series::load(io::Hdf5Reader const& checkpoint) {
  if (checkpoint.has_note("first_failure")) {
    first_failure_ = checkpoint.text("first_failure");
    solutions_ = checkpoint.read<double>("solutions");
    auto const numbers = checkpoint.read<double>("outcomes");
    for (std::size_t i = 0; i + 3 < numbers.size(); i += 4) {
      finished_.push_back({static_cast<Reason>(static_cast<int>(numbers[i])),
                           static_cast<int>(numbers[i + 1]), numbers[i + 2], numbers[i + 3]});
    }
    solver_->select(*config_.system, static_cast<int>(finished_.size()));
  }
  solver_->load(checkpoint);
}

Outcome combined(std::vector<Outcome> const& outcomes) {
  Outcome all = {Reason::converged, 0, 0, 0};
  auto const worse = [](double one, double other) {
    return other <= one || std::isnan(one) ? one : other;
  };
  for (Outcome const& each : outcomes) {
    if (all.reason == Reason::converged) all.reason = each.reason;
    all.iterations = static_cast<int>(
        std::min<std::int64_t>(std::int64_t{all.iterations} + each.iterations, most_iterations));
    all.residual = worse(all.residual, each.residual);
    all.scaled_residual = worse(all.scaled_residual, each.scaled_residual);
  }
  return all;
}

}  // namespace yoke::solve
