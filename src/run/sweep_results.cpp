#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "folder.hpp"
#include "io/csv.hpp"
#include "io/text.hpp"
#include "overlay.hpp"
#include "sweep.hpp"

namespace yoke::run {
namespace {

using Status = PointState::Status;

// Numbers and plain words stay bare. All else is quoted, and never runs as a formula.
std::string cell_of(std::string const& text) {
  auto const number = io::parse_number(text);
  bool const is_word = io::lower_case(text).find_first_not_of(
                           "abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string::npos;
  return is_word || (number && std::isfinite(*number)) ? text : io::csv_text(text);
}

std::string cell_of(Json const& value) {
  return value.is_null()     ? ""
         : value.is_string() ? cell_of(value.get<std::string>())
                             : value.dump();
}

std::string table_of(std::vector<Overlay::Run> const& runs, std::vector<PointState> const& states) {
  std::vector<Json> results;
  results.reserve(runs.size());
  for (Overlay::Run const& one : runs) results.push_back(one.results);
  auto const names = names_in(results);
  std::string text;
  auto const add_row = [&](std::vector<std::string> const& cells) {
    text += fmt::format("{}\n", fmt::join(cells, ","));
  };
  std::vector<std::string> cells;
  for (auto const& key : runs[0].keys.items()) cells.push_back(cell_of(key.key()));
  cells.emplace_back("status");
  for (std::string const& name : names) cells.push_back(cell_of(name));
  cells.insert(cells.end(), {"folder", "error"});
  add_row(cells);
  constexpr std::array<char const*, 3> words = {"unfinished", "done", "failed"};
  for (std::size_t point = 0; point < runs.size(); ++point) {
    cells.clear();
    for (Json const& value : runs[point].keys) cells.push_back(cell_of(value));
    cells.emplace_back(words.at(static_cast<std::size_t>(states[point].status)));
    for (std::string const& name : names) cells.push_back(cell_of(result_in(results[point], name)));
    cells.insert(cells.end(), {cell_of(runs[point].name), cell_of(states[point].error)});
    add_row(cells);
  }
  return text;
}

Overlay::Run run_at(Grid const& grid, std::size_t point, io::Path const& folder,
                    PointState const& state) {
  std::string const name = grid.name_of(point);
  Overlay::Run one = {name, folder / name, Json::object(), Json::object(), state.error};
  for (auto const& [key, value] : grid.settings(point)) one.keys[key] = value;
  one.is_drawn = state.status == Status::done;
  if (state.status == Status::unfinished) {
    one.trouble = "unfinished";
  } else if (Json const summary = try_read_summary(one.folder); !summary.is_null()) {
    one.results = scalar_results(summary);
    one.results["digest"] = summary["digest"];
  }
  return one;
}

std::vector<Overlay::Group> groups_over_seeds(std::vector<Overlay::Run> const& runs) {
  std::vector<Overlay::Group> groups;
  std::map<std::string, std::size_t> places;
  for (std::size_t point = 0; point < runs.size(); ++point) {
    Json keys = runs[point].keys;
    keys.erase("seed");
    std::vector<std::string> parts;
    for (auto const& [key, value] : keys.items())
      parts.push_back(fmt::format("{} = {}", key, value.get<std::string>()));
    std::string const name =
        parts.empty() ? "all seeds" : fmt::format("{}", fmt::join(parts, ", "));
    auto const [place, is_new] = places.emplace(name, groups.size());
    if (is_new) groups.push_back({name, keys, {}});
    groups[place->second].runs.push_back(point);
  }
  return groups;
}

}  // namespace

SweepResults::SweepResults(Grid const& grid, io::Path const& folder,
                           std::vector<PointState> const& states, bool is_live) {
  auto const count = [&](Status status) {
    return std::count_if(states.begin(), states.end(),
                         [&](PointState const& one) { return one.status == status; });
  };
  headline = fmt::format("{} of {} points are done.", count(Status::done), states.size());
  if (auto const failed = count(Status::failed); failed > 0)
    headline += fmt::format(" {} failed, and the curves and means leave those out.", failed);
  Overlay overlay = {"yoke sweep", headline, {}, {}, true, is_live};
  for (std::size_t point = 0; point < states.size(); ++point)
    overlay.runs.push_back(run_at(grid, point, folder, states[point]));
  overlay.groups = groups_over_seeds(overlay.runs);
  table = table_of(overlay.runs, states);
  page = overlay.page();
}

}  // namespace yoke::run
