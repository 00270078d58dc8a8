#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "io/csv.hpp"
#include "io/text.hpp"
#include "results.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

engines::Columns predict(engines::Recording const& recording, neural::Policy const& policy) {
  engines::Columns const& inputs = recording.readings().inputs;
  engines::Columns const& targets = recording.readings().targets;
  auto const& starts = recording.readings().starts;
  engines::Columns predicted = {targets.names, {}};
  neural::Controller controller(policy);
  std::vector<float> observation;
  for (int row = 0; row < inputs.rows(); ++row) {
    if (std::binary_search(starts.begin(), starts.end(), row)) controller.reset();
    observation.assign(inputs.row(row), inputs.row(row) + inputs.count());
    auto const& action = controller.act(observation);
    for (int i = 0; i < targets.count(); ++i)
      predicted.values.push_back(policy.in_own_units(i, action[i]));
  }
  return predicted;
}

}  // namespace

run::Json add_predictions(run::Findings& findings, engines::Recording const& recording,
                          neural::Policy const& policy) {
  constexpr int most_curves = 8;
  constexpr int most_points = 1000;
  engines::Columns const& targets = recording.readings().targets;
  engines::Columns predicted = predict(recording, policy);
  auto const& numbers = recording.readings().numbers;
  std::vector<int> rows;
  for (neural::Window const& window : recording.windows().judging(Purpose::test_episode)) {
    for (int row = window.scored; row < window.end; ++row) rows.push_back(row);
  }
  run::Json curves = run::Json::array();
  for (int i = 0; i < targets.count(); ++i) {
    auto const rmse_of = [&](auto const& prediction) {
      double squares = 0;
      for (int const row : rows) {
        double const miss = prediction(row) - targets.row(row)[i];
        squares += miss * miss;
      }
      return std::sqrt(squares / static_cast<double>(rows.size()));
    };
    bool const has_baseline = !recording.baseline().lags().empty();
    auto const baseline = has_baseline ? recording.baseline().predict(recording.readings(), i)
                                       : std::vector<double>();
    double const rmse = rmse_of([&](int row) { return predicted.row(row)[i]; });
    findings.results["test_rmse"].push_back(rmse);
    std::string errors = fmt::format("{:.3g}", rmse);
    if (has_baseline) {
      double const baseline_rmse = rmse_of([&](int row) { return baseline[row]; });
      findings.results["least_squares_rmse"].push_back(baseline_rmse);
      errors += fmt::format(", where a least-squares model has {:.3g}", baseline_rmse);
    }
    if (i >= most_curves) continue;
    run::Json data;
    for (int const row : rows) {
      if (row >= rows[0] + most_points) break;
      data["row"].push_back(numbers[row]);
      data["recorded"].push_back(targets.row(row)[i]);
      data["predicted"].push_back(predicted.row(row)[i]);
      if (has_baseline) data["least squares"].push_back(static_cast<float>(baseline[row]));
    }
    findings.headline += fmt::format(" The root mean square error of {} is {}.",
                                     io::excerpt(targets.names[i]), errors);
    curves.push_back({{"name", targets.names[i]}, {"errors", errors}, {"data", data}});
  }

  findings.files["predictions.csv"] = [&targets, &numbers, rows,
                                       predicted = std::move(predicted)](std::ostream& file) {
    file << "row";
    for (auto const& name : targets.names)
      file << ',' << io::csv_text(name) << ',' << io::csv_text("predicted " + name);
    for (int const row : rows) {
      file << '\n' << numbers[row];
      for (int i = 0; i < targets.count(); ++i)
        file << fmt::format(",{},{}", targets.row(row)[i], predicted.row(row)[i]);
    }
    file << '\n';
  };
  return curves;
}

}  // namespace yoke::evolve
