#include "results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <ostream>

#include "yoke/core/digest.hpp"

namespace yoke::probe {
namespace {

using run::Json;

char const* const script =
#include "scene.js.inc"
    ;

// Every row has the same keys. What does not apply is null.
Json row_of(Reading const& reading, Readings const& all) {
  Case const& what = reading.what;
  bool const timed = reading.measured();
  bool const bounded = timed && what.ceiling != Ceiling::none;
  bool const rated = bounded && what.ceiling != Ceiling::kernel;
  auto const given = [](bool there, auto value) { return there ? Json(value) : Json(); };
  return {{"section", reading.section},
          {"task", what.task},
          {"way", what.way},
          {"size", given(what.size > 0, static_cast<std::int64_t>(what.size))},
          {"median_seconds", given(timed, reading.median)},
          {"low_seconds", given(timed, reading.low)},
          {"high_seconds", given(timed, reading.high)},
          {"rate", given(rated, reading.rate() / 1e9)},
          {"unit", given(rated, what.ceiling == Ceiling::arithmetic ? "GFLOP/s" : "GB/s")},
          {"ceiling", given(bounded, ceiling_names.at(static_cast<int>(what.ceiling)))},
          {"share", given(bounded, reading.rate() / rate_of(what.ceiling, all))},
          {"note", given(!timed, "needs a device")}};
}

// JSON quoting is valid CSV here: every string is our own and contains no quotation mark.
void write_csv(Json const& rows, std::ostream& file) {
  std::vector<std::string> cells;
  for (auto const& item : rows[0].items()) cells.push_back(item.key());
  file << fmt::format("{}\n", fmt::join(cells, ","));
  for (Json const& row : rows) {
    cells.clear();
    for (Json const& cell : row) cells.push_back(cell.is_null() ? "" : cell.dump());
    file << fmt::format("{}\n", fmt::join(cells, ","));
  }
}

std::string line_of(Json const& row, char const* size_unit) {
  std::string name = row["way"];
  if (!row["size"].is_null()) name += fmt::format(", {} {}", row["size"].dump(), size_unit);
  std::string line = fmt::format("  {:<34}", name);
  if (!row["note"].is_null()) return line + row["note"].get<std::string>();
  auto const number = [&](char const* key) { return row[key].get<double>(); };
  double const median = number("median_seconds");
  line += fmt::format("{:>12.2f} us {:>5.1f}%", 1e6 * median,
                      100 * (number("high_seconds") - number("low_seconds")) / median);
  if (row["share"].is_null()) return line;
  std::string const rate = row["rate"].is_null() ? ""
                                                 : fmt::format("{:9.2f} {}", number("rate"),
                                                               row["unit"].get<std::string>());
  return line + fmt::format(" {:<17} {:>5.1f}% of {}", rate, 100 * number("share"),
                            row["ceiling"].get<std::string>());
}

std::string listing(Json const& rows, std::vector<std::string> const& advice) {
  std::string text =
      fmt::format("{:<36}{:>15} {:>6} {:>9}{:>15}\n", "", "median", "spread", "rate", "share");
  for (Section const& section : sections) {
    Json task;
    for (Json const& row : rows) {
      if (row["section"] != section.name) continue;
      if (row["task"] != task) text += (task = row["task"]).get<std::string>() + "\n";
      text += line_of(row, section.unit) + "\n";
    }
  }
  return fmt::format("{}\nAdvice\n  {}\n", text, fmt::join(advice, "\n  "));
}

// Groups the readings by task, keeping the order in which the tasks first appeared.
Readings by_task(Readings const& readings) {
  auto const first = [&](Reading const& one) {
    return std::find_if(readings.begin(), readings.end(),
                        [&](Reading const& other) { return other.what.task == one.what.task; });
  };
  Readings sorted = readings;
  std::stable_sort(sorted.begin(), sorted.end(),
                   [&](Reading const& a, Reading const& b) { return first(a) < first(b); });
  return sorted;
}

}  // namespace

run::Findings write_results(Readings const& readings, io::Hdf5Writer& arrays) {
  Json rows = Json::array();
  Digest digest;
  for (Reading const& reading : by_task(readings)) {
    rows.push_back(row_of(reading, readings));
    std::string const name =
        fmt::format("{}/{}/{}", reading.what.task, reading.what.way, reading.what.size);
    digest.add(name.data(), name.size());
  }
  for (char const* const key : {"median_seconds", "low_seconds", "high_seconds"}) {
    std::vector<double> seconds;
    for (Json const& row : rows)
      seconds.push_back(row[key].is_null() ? std::numeric_limits<double>::quiet_NaN()
                                           : row[key].get<double>());
    arrays.write({key, {{"reading", seconds.size()}}, "s"}, seconds);
  }

  run::Findings findings;
  auto const advice = advise(readings);
  auto const measured =
      std::count_if(readings.begin(), readings.end(), std::mem_fn(&Reading::measured));
  findings.results = {{"measured", measured},
                      {"memory_bytes_per_second", rate_of(Ceiling::memory, readings)},
                      {"host_memory_bytes_per_second", rate_of(Ceiling::host_memory, readings)},
                      {"operations_per_second", rate_of(Ceiling::arithmetic, readings)}};
  if (double const link = rate_of(Ceiling::link, readings); link > 0)
    findings.results["link_bytes_per_second"] = link;
  if (auto const length = knee(readings, "waited for"))
    findings.results["knee_seconds"] = *length / 1e6;
  findings.results["advice"] = advice;
  findings.results["readings"] = rows;
  findings.digest = digest.hex();
  findings.headline = fmt::format(
      "{} of {} cases measured and verified. Memory gives {:.0f} GB/s, and arithmetic {:.0f} "
      "GFLOP/s.",
      measured, readings.size(), rate_of(Ceiling::memory, readings) / 1e9,
      rate_of(Ceiling::arithmetic, readings) / 1e9);
  findings.listing = listing(rows, advice);
  findings.files["probe.csv"] = [rows](std::ostream& file) { write_csv(rows, file); };
  findings.script = script;
  findings.scene = [] {
    Json units;
    for (Section const& section : sections) units[section.name] = section.unit;
    return Json{{"units", units}};
  };
  return findings;
}

}  // namespace yoke::probe
