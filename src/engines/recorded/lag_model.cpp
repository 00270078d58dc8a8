#include "lag_model.hpp"

#include <numeric>

namespace yoke::engines {
namespace {

// The start of a segment depends on a past that was not recorded, so this share is not fitted.
constexpr int settling_parts = 5;

// Sums of products for a linear regression. Its last variable is the one to explain.
class NormalEquations {
 public:
  explicit NormalEquations(std::size_t variables)
      : sums_(variables, std::vector<double>(variables)) {}

  void add(std::vector<double> const& values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (std::size_t j = i; j < values.size(); ++j) sums_[i][j] += values[i] * values[j];
    }
    ++rows_;
  }

  // Returns the coefficients and then the sum of squared errors, by Gauss's elimination. A small
  // ridge keeps variables that are alike from getting huge coefficients.
  std::vector<double> solve() && {
    std::size_t const last = sums_.size() - 1;
    for (std::size_t i = 0; i < last; ++i) {
      sums_[i][i] += 1e-7 * rows_;
      for (std::size_t j = i + 1; j <= last; ++j) {
        for (std::size_t k = j; k <= last; ++k)
          sums_[j][k] -= sums_[i][j] / sums_[i][i] * sums_[i][k];
      }
    }
    std::vector<double> solution(last + 1, sums_[last][last]);
    for (std::size_t i = last; i-- > 0;) {
      double rest = sums_[i][last];
      for (std::size_t j = i + 1; j < last; ++j) rest -= sums_[i][j] * solution[j];
      solution[i] = rest / sums_[i][i];
    }
    return solution;
  }

 private:
  std::vector<std::vector<double>> sums_;
  double rows_ = 0;
};

}  // namespace

// Calls use(row, values, has_settled). The values are 1, the inputs, the lagged ones, and a spare.
template <class Use>
void LagModel::for_rows(Readings const& readings, int rows, double rate, Use const& use) const {
  std::size_t const inputs = mean_.size();
  auto const& starts = readings.starts;
  for (std::size_t segment = 0; segment < starts.size(); ++segment) {
    int const first = starts[segment];
    int const end = segment + 1 < starts.size() ? std::min(starts[segment + 1], rows) : rows;
    std::vector<double> values(2 * inputs + 2);
    values[0] = 1;
    for (int row = first; row < end; ++row) {
      for (std::size_t i = 0; i < inputs; ++i) {
        double const input = values[1 + i] = (readings.inputs.row(row)[i] - mean_[i]) * scale_[i];
        values[1 + inputs + i] += rate * (input - values[1 + inputs + i]);
      }
      use(row, values, row - first >= (end - first) / settling_parts);
    }
  }
}

// Returns the squared error too.
std::pair<double, Lag> LagModel::fit(Readings const& readings, int rows, int target,
                                     double rate) const {
  auto const inputs = static_cast<std::ptrdiff_t>(mean_.size());
  double const centre = readings.targets.row(0)[target];  // The ridge should not act on an offset.
  NormalEquations equations(2 * inputs + 2);
  for_rows(readings, rows, rate, [&](int row, std::vector<double>& values, bool has_settled) {
    values.back() = readings.targets.row(row)[target] - centre;
    if (has_settled) equations.add(values);
  });
  auto const solution = std::move(equations).solve();
  auto const direct = solution.begin() + 1;
  return {solution.back(),
          {rate,
           centre + solution[0],
           {direct, direct + inputs},
           {direct + inputs, direct + 2 * inputs}}};
}

LagModel::LagModel(Readings const& readings, int training_rows) {
  int const inputs = readings.inputs.count();
  int const targets = readings.targets.count();
  if (inputs + targets > most_columns || training_rows < 1) return;
  for (int column = 0; column < inputs; ++column) {
    Spread const spread(readings.inputs, column, training_rows);
    mean_.push_back(spread.mean);
    scale_.push_back(1.0 / spread.deviation());
  }
  constexpr int most_products = 20'000'000;  // Of one pass, so that the fit takes under a second.
  int const rows = std::min(
      training_rows, std::max(most_products / (targets * 2 * (inputs + 1) * (inputs + 1)), 2000));
  for (int target = 0; target < targets; ++target) {
    auto best = fit(readings, rows, target, 0.5);
    auto const try_rate = [&](double rate) {
      if (auto other = fit(readings, rows, target, rate); other.first < best.first) best = other;
    };
    // It tries each octave, and then ever nearer neighbours of the best.
    for (std::int64_t time = 4; time * settling_parts < rows; time *= 2)
      try_rate(1 / static_cast<double>(time));
    for (double ratio = std::sqrt(2.0); ratio > 1.001; ratio = std::sqrt(ratio)) {
      double const rate = best.second.rate;
      try_rate(rate * ratio);
      try_rate(rate / ratio);
    }
    lags_.push_back(best.second);
  }
}

double LagModel::slowest() const {
  double rate = 1;
  for (Lag const& lag : lags_) rate = std::min(rate, lag.rate);
  return 1 / rate;
}

std::vector<double> LagModel::predict(Readings const& readings, int target) const {
  Lag const& lag = lags_.at(target);
  std::vector<double> predicted;
  for_rows(readings, readings.inputs.rows(), lag.rate, [&](int, std::vector<double>& values, bool) {
    double const direct =
        std::inner_product(lag.direct.begin(), lag.direct.end(), &values[1], lag.offset);
    predicted.push_back(
        std::inner_product(lag.slow.begin(), lag.slow.end(), &values[1 + mean_.size()], direct));
  });
  return predicted;
}

}  // namespace yoke::engines
