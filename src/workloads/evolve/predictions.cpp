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
    double squares = 0;
    run::Json data;
    for (int const row : rows) {
      double const miss = predicted.row(row)[i] - targets.row(row)[i];
      squares += miss * miss;
      if (i >= most_curves || row >= rows[0] + most_points) continue;
      data["row"].push_back(numbers[row]);
      data["recorded"].push_back(targets.row(row)[i]);
      data["predicted"].push_back(predicted.row(row)[i]);
    }
    double const rmse = std::sqrt(squares / static_cast<double>(rows.size()));
    findings.results["test_rmse"].push_back(rmse);
    if (i < most_curves) {
      findings.headline += fmt::format(" The root mean square error of {} is {:.3g}.",
                                       io::excerpt(targets.names[i]), rmse);
      curves.push_back({{"name", targets.names[i]}, {"rmse", rmse}, {"data", data}});
    }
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
