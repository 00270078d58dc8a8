#include "results.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "yoke/core/digest.hpp"
#include "yoke/core/math.hpp"

namespace yoke::solve {
namespace {

using run::Json;

char const* const script =
#include "scene.js.inc"
    ;

void write_solution(std::vector<double> const& solution, std::ostream& file) {
  fmt::memory_buffer text;
  file << "row,value\n";
  for (std::size_t row = 1; row <= solution.size(); ++row) {
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{},{}\n"), row, solution[row - 1]);
    if (row % 4096 != 0 && row != solution.size()) continue;
    file.write(text.data(), static_cast<std::streamsize>(text.size()));
    text.clear();
  }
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

run::Findings write_results(Config const& config, Record const& record, Solver& solver,
                            io::Hdf5Writer& arrays) {
  System const& system = *config.system;
  Saving const& saving = config.settings.saving;
  auto const solution = std::make_shared<std::vector<double> const>(solver.solution());
  double const residual = solver.true_residual();
  double const scaled = solver.scaled_residual();
  int const iterations = solver.iterations();
  int const frames = saving.every > 0 ? iterations / saving.every : 0;
  char const* const reason = reason_names.at(static_cast<int>(reason_of(config, solver)));
  auto const& seconds = record.times.seconds;
  char const* const pace =
      transfer::stage_names.at(std::max_element(seconds.begin(), seconds.end()) - seconds.begin());

  run::Findings findings;
  findings.results = {{"reason", reason},
                      {"iterations", iterations},
                      {"residual", residual},
                      {"scaled_residual", scaled},
                      {"method", name_of(solver.method())},
                      {"preconditioner", config.settings.precondition ? "jacobi" : "none"},
                      {"rows", system.rows()},
                      {"entries", system.entries()},
                      {"product", solver.product() == Product::fused ? "fused" : "library"},
                      {"frames", frames},
                      {"frame_bytes", saving.frame_bytes(system)},
                      {"pace", pace},
                      {"loop_seconds", record.loop_seconds},
                      {"seconds_per_iteration", record.loop_seconds / std::max(iterations, 1)}};
  for (std::size_t i = 0; i < seconds.size(); ++i)
    findings.phases.push_back({transfer::stage_names.at(i), seconds.at(i)});
  findings.headline = fmt::format(
      "{} unknowns, {} iterations of {}, relative residual {:.3g}{}: {}. The {} stage set the "
      "pace.",
      system.rows(), iterations, methods_used(config.settings, solver), residual,
      scaled != residual ? fmt::format(" ({:.3g} scaled)", scaled) : "", reason, pace);

  arrays.write({"solution", {{"row", solution->size()}}}, *solution);
  if (saving.every > 0) add_frames(saving, record, frames, arrays, findings);
  findings.files["solution.csv"] = [solution](std::ostream& file) {
    write_solution(*solution, file);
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
