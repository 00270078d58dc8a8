#include "results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "io/row_writer.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/math.hpp"

namespace yoke::solve {
namespace {

using run::Json;

char const* const script =
#include "scene.js.inc"
    ;

void write_solution(std::vector<double> const& solutions, std::size_t rows, std::ostream& file) {
  std::size_t const sides = solutions.size() / rows;
  file << "row";
  for (std::size_t side = 1; side <= sides; ++side)
    file << (sides > 1 ? fmt::format(",value{}", side) : ",value");
  io::RowWriter text(file);
  for (std::size_t row = 0; row < rows; ++row) {
    text.add(FMT_COMPILE("\n{}"), row + 1);
    for (std::size_t side = 0; side < sides; ++side)
      text.add(FMT_COMPILE(",{}"), solutions[side * rows + row]);
  }
  text.add(FMT_COMPILE("{}"), '\n');
}

Json results_of(Outcome const& outcome) {
  return {{"reason", reason_names.at(static_cast<int>(outcome.reason))},
          {"iterations", outcome.iterations},
          {"residual", outcome.residual},
          {"scaled_residual", outcome.scaled_residual}};
}

io::Table statistics_of(Saving const& saving, std::vector<double> const& statistics) {
  io::Table table = {{{"iteration"}}, {}};
  for (char const* const name : Saving::statistic_names) table.columns.push_back({name});
  for (double const share : saving.quantiles)
    table.columns.push_back({fmt::format("quantile_{}", share)});
  auto const width = static_cast<std::ptrdiff_t>(table.columns.size() - 1);
  for (auto frame = statistics.begin(); frame != statistics.end(); frame += width) {
    table.values.push_back(static_cast<double>(table.rows() + 1) * saving.every);
    table.values.insert(table.values.end(), frame, frame + width);
  }
  return table;
}

void add_frames(Saving const& saving, Record const& record, int frames, io::Hdf5Writer& arrays,
                run::Findings& findings) {
  std::vector<int> iterations(frames);
  for (int i = 0; i < frames; ++i) iterations[i] = (i + 1) * saving.every;
  io::Axis const frame{"frame", iterations.size()};
  arrays.write({"frame_iterations", {frame}}, iterations);
  if (!saving.statistics) return;
  io::Table const table = statistics_of(saving, record.statistics);
  for (std::size_t i = 1; i < table.columns.size(); ++i)
    arrays.write({"frame_" + table.columns[i].name, {frame}}, table.column(i));
  findings.files["statistics.csv"] = [table](std::ostream& file) { file << table.csv(); };
}

std::string methods_used(Settings const& settings, Solver const& solver) {
  if (solver.method() == settings.method) return name_of(settings.method);
  return fmt::format("{} and then {}", name_of(settings.method), name_of(solver.method()));
}

Json scene(System const& system, std::vector<double> const& solution, Record const& record) {
  bool const square = system.grid > 0;
  int const length = square ? system.grid : system.rows();
  int const stride = math::divide_up(length, square ? 128 : 2000);
  std::vector<int> places;
  for (int place = 0; place < length; place += stride) places.push_back(place);
  std::vector<double> values;
  for (int const line : square ? places : std::vector{0}) {
    for (int const place : places) values.push_back(solution[line * length + place]);
  }
  Json passages = Json::array();
  for (transfer::Passage const& passage : record.times.passages) {
    passages.push_back(Json::array());
    for (transfer::Span const span : passage) passages.back().push_back({span.start, span.seconds});
  }
  return {{"grid", system.grid},
          {"places", places},
          {"values", values},
          {"stages", transfer::stage_names},
          {"passages", passages}};
}

}  // namespace

run::Findings write_results(Config const& config, Record const& record, Series const& series,
                            io::Hdf5Writer& arrays) {
  System const& system = *config.system;
  Saving const& saving = config.settings.saving;
  auto const solution = std::make_shared<std::vector<double> const>(series.solutions());
  Solver const& solver = series.solver();
  std::vector<Outcome> const outcomes = series.outcomes();
  Outcome const all = combined(outcomes);
  auto const [reason, iterations, residual, scaled] = all;
  int const frames = saving.every > 0 ? iterations / saving.every : 0;
  auto const& seconds = record.times.seconds;
  char const* const pace =
      transfer::stage_names.at(std::max_element(seconds.begin(), seconds.end()) - seconds.begin());

  run::Findings findings;
  findings.results = results_of(all);
  findings.results.update({{"method", name_of(solver.method())},
                           {"preconditioner", preconditioner_name(config.settings)},
                           {"rows", system.rows()},
                           {"entries", system.entries()},
                           {"product", solver.product() == Product::fused ? "fused" : "library"},
                           {"frames", frames},
                           {"frame_bytes", saving.frame_bytes(system)},
                           {"pace", pace},
                           {"loop_seconds", record.loop_seconds},
                           {"seconds_per_iteration", record.loop_seconds / std::max(iterations, 1)},
                           {"setup_seconds", series.setup_seconds()}});
  std::vector<io::Axis> axes = {{"row", static_cast<std::size_t>(system.rows())}};
  if (system.sides() > 1) {
    axes.insert(axes.begin(), {"rhs", static_cast<std::size_t>(system.sides())});
    for (Outcome const& each : outcomes)
      findings.results["right_hand_sides"].push_back(results_of(each));
  }
  for (std::size_t i = 0; i < seconds.size(); ++i)
    findings.phases.push_back({transfer::stage_names.at(i), seconds.at(i)});
  findings.headline = fmt::format(
      "{} unknowns{}, {} iterations of {}{}, relative residual {:.3g}{}: {}. The {} stage set the "
      "pace.",
      system.rows(),
      system.sides() > 1 ? fmt::format(" for {} right-hand sides", system.sides()) : "", iterations,
      methods_used(config.settings, solver), config.settings.multigrid ? " with multigrid" : "",
      residual, scaled != residual ? fmt::format(" ({:.3g} scaled)", scaled) : "",
      reason_names.at(static_cast<int>(reason)), pace);

  arrays.write({"solution", axes}, *solution);
  if (saving.every > 0) add_frames(saving, record, frames, arrays, findings);
  findings.files["solution.csv"] = [solution, rows = system.rows()](std::ostream& file) {
    write_solution(*solution, rows, file);
  };

  Digest digest;
  digest.add(record.history.values);
  digest.add(*solution);
  digest.add(record.statistics);
  findings.digest = digest.hex();
  findings.script = script;
  findings.scene = [&system, &record, solution] { return scene(system, *solution, record); };
  return findings;
}

}  // namespace yoke::solve
