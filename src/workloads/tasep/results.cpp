#include "results.hpp"

#include <fmt/compile.h>

#include <ostream>

#include "measure.hpp"
#include "profile_rows.hpp"
#include "stationarity.hpp"
#include "watch.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::tasep {
namespace {

// A row for each point.
io::Table tabulate(Model const& model, Measurement const& measured) {
  io::Table table{{{"alpha"},
                   {"beta"},
                   {"current"},
                   {"current_error"},
                   {"density"},
                   {"density_error"},
                   {"current_variance"},
                   {"stationary"}},
                  {}};
  for (int i = 0; i < model.points(); ++i) {
    Point const& point = measured.points[i];
    table.add_row({model.alpha(i), model.beta(i), point.current.mean, point.current.error,
                   point.density.mean, point.density.error, point.current_variance,
                   point.stationary() ? 1.0 : 0.0});
  }
  return table;
}

void write_profile(Model const& model, Measurement const& measured, std::ostream& file) {
  bool const batch = model.points() > 1;
  file << "site," << profile_heading(model) << (batch ? ",alpha,beta\n" : "\n");
  io::RowWriter rows(file);
  for (std::size_t point = 0, i = 0; point < measured.points.size(); ++point) {
    std::string const end =
        batch ? fmt::format(",{},{}\n", model.alpha(point), model.beta(point)) : "\n";
    for (int site = 1; site <= model.sites; ++site, ++i) {
      rows.add(FMT_COMPILE("{},"), site);
      add_profile_row(rows, measured, i, end);
    }
  }
}

// Returns the digest of all that it wrote.
Digest write_arrays(Model const& model, Record const& record, Measurement const& measured,
                    io::Hdf5Writer& arrays) {
  Digest digest;
  auto const keep = [&](io::Array const& array, auto const& values) {
    arrays.write(array, values);
    digest.add(values);
  };
  std::vector<io::Axis> profile_axes = {{"site", std::size_t{1} * model.sites}};
  if (model.points() > 1) {
    profile_axes = {{"alpha", model.alphas.size()}, {"beta", model.betas.size()}, profile_axes[0]};
  }
  if (!model.ring) {
    keep({"alpha", {{"alpha", model.alphas.size()}}, "hop rates"}, model.alphas);
    keep({"beta", {{"beta", model.betas.size()}}, "hop rates"}, model.betas);
  }
  keep({"profile", profile_axes, "particles per site"}, measured.profile);
  keep({"profile_error", profile_axes, "particles per site"}, measured.profile_error);
  if (model.langmuir()) {
    keep({"current_profile", profile_axes, "particles per time"}, measured.currents);
    keep({"current_profile_error", profile_axes, "particles per time"}, measured.current_errors);
  }

  Timeline const& timeline = record.timeline;
  std::vector<double> cut_times;
  for (int const moment : timeline.cuts) cut_times.push_back(timeline.times[moment]);
  keep({"snapshot_time", {{"snapshot", cut_times.size()}}, "attempts per site"}, cut_times);
  arrays.write_rows<std::uint8_t>({"snapshots",
                                   {{"snapshot", cut_times.size()},
                                    {"lattice", static_cast<std::size_t>(record.layout.lattices)},
                                    profile_axes.back()},
                                   "particles"},
                                  [&](std::size_t cut) {
                                    auto sites = record.snapshot(static_cast<int>(cut));
                                    digest.add(sites);
                                    return sites;
                                  });

  std::vector<int> bin_ends;
  for (int probe = 1; probe < record.layout.probes(); ++probe) {
    bin_ends.push_back(record.layout.probe_bond(probe));
  }
  io::Axis const moments{"moment", timeline.times.size()};
  io::Axis const bins{"bin", bin_ends.size()};
  keep({"space_time", {moments, bins}, "particles per site"}, space_time(record));
  keep({"space_time_time", {moments}, "attempts per site"}, timeline.times);
  keep({"space_time_last_site", {bins}}, bin_ends);
  return digest;
}

std::string headline(Model const& model, Measurement const& measured) {
  auto const hops = static_cast<double>(measured.hops);
  if (model.points() > 1) {
    return fmt::format("{} points of the phase diagram took {:.3g} hops.", model.points(), hops);
  }
  Point const& point = measured.points[0];
  return fmt::format(
      "The current is {:.6g} ± {:.2g} and the density {:.6g} ± {:.2g} (means and standard errors), "
      "after {:.3g} hops.{}",
      point.current.mean, point.current.error, point.density.mean, point.density.error, hops,
      point.stationary() ? "" : " They are not yet the stationary values.");
}

}  // namespace

run::Findings write_results(Config const& config, Record const& record, io::Table const& history,
                            double sweep_seconds, io::Hdf5Writer& arrays) {
  Stopwatch const clock;
  Model const& model = config.model;
  auto const measured = std::make_shared<Measurement const>(measure(model, record));
  io::Table const points = tabulate(model, *measured);
  Digest digest = write_arrays(model, record, *measured, arrays);
  digest.add(history.values);
  digest.add(&measured->hops, 1);

  run::Findings findings;
  constexpr std::size_t end_rates = 2;  // The columns alpha and beta.
  for (std::size_t column = model.ring ? end_rates : 0; column + 1 < points.columns.size();
       ++column) {
    auto const values = points.column(column);
    findings.results[points.columns[column].name] =
        model.points() > 1 ? run::Json(values) : run::Json(values[0]);
    digest.add(values);
  }
  if (model.ring) findings.results["particles"] = model.particles;
  if (model.uniform_ring()) {
    findings.results["exact_current"] =
        exact_ring_current(model.sites, model.particles, model.footprint);
  }
  findings.warnings = stationarity_warnings(model, *measured);
  findings.results["stationary"] = findings.warnings.empty();
  findings.headline = headline(model, *measured);
  if (!model.watch.empty()) add_watched(model, measured, arrays, digest, findings);
  findings.digest = digest.hex();
  findings.files["profile.csv"] = [model, measured](std::ostream& file) {
    write_profile(model, *measured, file);
  };
  if (model.points() > 1) {
    findings.files["phases.csv"] = [points](std::ostream& file) { file << points.csv(); };
  }
  add_totals(config, measured->hops, sweep_seconds, clock.seconds(), findings);
  add_scene(findings, model, record, measured);
  return findings;
}

void add_totals(Config const& config, std::int64_t hops, double sweep_seconds,
                double statistics_seconds, run::Findings& findings) {
  findings.results["time"] = config.model.time;
  findings.results["hops"] = hops;
  findings.results["hops_per_second"] = static_cast<double>(hops) / sweep_seconds;
  findings.warnings.insert(findings.warnings.end(), config.warnings.begin(), config.warnings.end());
  findings.plots = {{"Density against time", "time", {"density"}},
                    {"Currents at the ends", "time", {"entry_current", "exit_current"}}};
  if (config.model.ring) findings.plots[1] = {"Current into site 1", "time", {"entry_current"}};
  findings.phases = {{"sweep", sweep_seconds}, {"statistics", statistics_seconds}};
}

}  // namespace yoke::tasep
