#include "overlay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>

#include "core/estimate.hpp"
#include "folder.hpp"
#include "io/text.hpp"
#include "page.hpp"

namespace yoke::run {
namespace {

char const* const script =
#include "overlay.js.inc"
    ;

io::Table read_history(io::Path const& folder) {
  io::Path const path = folder / file::history;
  std::string const text = io::read_text(path, 1U << 30U);
  auto lines = io::split(text, "\n");
  if (lines.size() > 1) lines.pop_back();  // It is empty, or a run is writing it.
  io::Table table;
  for (std::string_view const name : io::split(io::trim(lines[0]), ","))
    table.columns.push_back({std::string(name)});
  for (std::size_t line = 1; line < lines.size(); ++line) {
    for (std::string_view const cell : io::split(io::trim(lines[line]), ",")) {
      if (auto const number = io::parse_number(cell)) table.values.push_back(*number);
    }
    if (table.values.size() != line * table.columns.size()) {
      throw InputError(fmt::format(
          "{}:{}: the row is not a number for each column, parted by commas. If the file was "
          "edited, move it away, and --resume writes it again",
          path.string(), line + 1));
    }
  }
  return table;
}

// Seven digits are finer than a pixel, and keep the page small.
Json shortened(double value) {
  return std::isfinite(value) ? Json(*io::parse_number(fmt::format("{:.7g}", value))) : Json();
}

// Returns the mean of each column, with its band, along the longest history. A run that has ended
// holds its last values, since leaving it out would favour the slow ones.
Json mean_curves(std::vector<io::Table> const& histories, std::size_t most_values) {
  Json curves = Json::object();
  if (histories.empty()) return curves;
  auto const end_of = [](io::Table const& one) { return one.at(one.rows() - 1, 0); };
  io::Table const& longest =
      *std::max_element(histories.begin(), histories.end(),
                        [&](auto const& a, auto const& b) { return end_of(a) < end_of(b); });
  std::size_t const columns = longest.columns.size();
  std::vector<std::size_t> rows(histories.size());
  for (std::size_t const row :
       thinned_rows(longest.rows(), std::clamp<std::size_t>(most_values / columns, 10, 1000))) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      while (rows[i] + 1 < histories[i].rows() &&
             histories[i].at(rows[i] + 1, 0) <= longest.at(row, 0))
        ++rows[i];
    }
    for (std::size_t column = 0; column < columns; ++column) {
      std::vector<double> values;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        if (histories[i].columns.size() == columns)
          values.push_back(histories[i].at(rows[i], column));
      }
      Estimate const estimate(column == 0 ? std::vector{longest.at(row, 0)} : values);
      Json& curve = curves[longest.columns[column].name];
      curve["mean"].push_back(shortened(estimate.mean));
      if (values.size() > 1) curve["band"].push_back(shortened(estimate.band));
    }
  }
  return curves;
}

Json mean_results(std::vector<Json> const& results) {
  Json means = Json::object();
  for (std::string const& name : names_in(results)) {
    std::vector<double> values;
    for (Json const& one : results) {
      Json const value = result_in(one, name);
      if (value.is_number()) values.push_back(value);
    }
    if (values.size() < results.size()) continue;  // A mean of some seeds would pass for all.
    Estimate const estimate(values);
    means[name] = {{"mean", estimate.mean}};
    if (values.size() > 1) means[name]["band"] = estimate.band;
  }
  return means;
}

}  // namespace

Json scalar_results(Json const& summary) {
  Json scalars = Json::object();
  if (!summary.contains("results")) return scalars;
  for (auto const& [name, value] : summary["results"].items()) {
    if (value.is_primitive()) scalars[name] = value;
    if (!value.is_object()) continue;
    for (auto const& [part, number] : value.items()) {
      if (number.is_primitive()) scalars[fmt::format("{}.{}", name, part)] = number;
    }
  }
  scalars["seconds"] = summary["seconds"];
  auto const warnings = summary["results"].value("warnings", std::vector<std::string>());
  scalars["warnings"] = fmt::format("{}", fmt::join(warnings, " "));
  return scalars;
}

Json result_in(Json const& scalars, std::string const& name) {
  if (scalars.contains(name)) return scalars[name];
  std::string const table = name.substr(0, name.find('.')) + '.';
  for (auto const& entry : scalars.items()) {
    if (entry.key().rfind(table, 0) == 0) return 0.0;
  }
  return {};
}

std::vector<std::string> names_in(std::vector<Json> const& objects) {
  std::vector<std::string> names;
  std::set<std::string> known;
  for (Json const& object : objects) {
    for (auto const& entry : object.items()) {
      if (known.insert(entry.key()).second) names.push_back(entry.key());
    }
  }
  return names;
}

std::string Overlay::page() const {
  Json data = {{"headline", headline},
               {"isSweep", is_sweep},
               {"runs", Json::array()},
               {"groups", Json::array()}};
  if (is_live) data["written"] = std::time(nullptr);
  for (Run const& one : runs) {
    data["runs"].push_back({{"name", one.name},
                            {"keys", one.keys},
                            {"results", one.results},
                            {"trouble", one.trouble}});
  }
  constexpr std::size_t most_values = 200'000;
  for (Group const& group : groups) {
    std::vector<io::Table> histories;
    std::vector<Json> results;
    for (std::size_t const number : group.runs) {
      if (!runs[number].is_drawn) continue;
      results.push_back(runs[number].results);
      if (io::Table history = read_history(runs[number].folder); history.rows() > 0)
        histories.push_back(std::move(history));
    }
    data["groups"].push_back({{"name", group.name},
                              {"keys", group.keys},
                              {"runs", results.size()},
                              {"curves", mean_curves(histories, most_values / groups.size())},
                              {"results", mean_results(results)}});
  }
  return render_page(title, data, script);
}

}  // namespace yoke::run
