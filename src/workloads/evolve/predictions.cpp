#include "predictions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "yoke/io/csv.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::evolve {
namespace {

Columns predict(Recording const& recording, neural::Policy const& policy) {
  auto const& [inputs, targets] = recording.readings();
  Columns predicted = {targets.names, {}};
  neural::Controller controller(policy);
  std::vector<float> observation;
  for (int row = 0; row < inputs.rows(); ++row) {
    observation.assign(inputs.row(row), inputs.row(row) + inputs.count());
    auto const& action = controller.act(observation);
    for (int i = 0; i < targets.count(); ++i)
      predicted.values.push_back(policy.in_own_units(i, action[i]));
  }
  return predicted;
}

}  // namespace

run::Json add_predictions(run::Findings& findings, Recording const& recording,
                          neural::Policy const& policy) {
  constexpr int most_curves = 8;
  constexpr int most_points = 1000;
  Columns const& targets = recording.readings().targets;
  Columns predicted = predict(recording, policy);
  int const first = recording.held_out_start();
  run::Json curves = run::Json::array();
  for (int i = 0; i < targets.count(); ++i) {
    double squares = 0;
    run::Json data;
    for (int row = first; row < targets.rows(); ++row) {
      double const miss = predicted.row(row)[i] - targets.row(row)[i];
      squares += miss * miss;
      if (i >= most_curves || row >= first + most_points) continue;
      data["row"].push_back(row + 1);
      data["recorded"].push_back(targets.row(row)[i]);
      data["predicted"].push_back(predicted.row(row)[i]);
    }
    double const rmse = std::sqrt(squares / (targets.rows() - first));
    findings.results["test_rmse"].push_back(rmse);
    if (i < most_curves)
      curves.push_back({{"name", targets.names[i]}, {"rmse", rmse}, {"data", data}});
  }

  findings.files["predictions.csv"] = [&targets, first,
                                       predicted = std::move(predicted)](std::ostream& file) {
    file << "row";
    for (auto const& name : targets.names)
      file << ',' << io::csv_text(name) << ',' << io::csv_text("predicted " + name);
    for (int row = first; row < targets.rows(); ++row) {
      file << '\n' << row + 1;
      for (int i = 0; i < targets.count(); ++i)
        file << fmt::format(",{},{}", targets.row(row)[i], predicted.row(row)[i]);
    }
    file << '\n';
  };
  return curves;
}

}  // namespace yoke::evolve
