#include "log_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/headings.hpp"
#include "io/text.hpp"
#include "io/timestamps.hpp"
#include "yoke/core/error.hpp"

namespace yoke::engines {
namespace {

struct Survey {
  void add(std::string const& cell) {
    auto const value = io::parse_reading(cell);
    if (!value || !std::isfinite(*value)) {
      texts += io::is_missing(cell) ? 0 : 1;
      return;
    }
    if (numbers++ > 0 && *value != last) {
      double const step = *value - last;
      ++(step > 0 ? rises : falls);
      even_steps += std::abs(step - last_step) <= 0.01 * std::abs(step) ? 1 : 0;
      last_step = step;
    }
    last = *value;
  }

  int numbers = 0, texts = 0;
  int rises = 0, falls = 0, even_steps = 0;
  double last = 0, last_step = 0;
};

// A clock or a counter has held-out values that no training row comes near. A setting that is
// raised a few times is no counter, and neither is a level that sinks unevenly.
std::string reason_of(Survey survey, RowOrder const& order) {
  constexpr int fewest_counts = 20;
  if (order.reversed) std::swap(survey.rises, survey.falls);
  int const moves = survey.rises + survey.falls;
  bool const many = moves >= fewest_counts || 2 * moves > survey.numbers;
  if (survey.numbers <= survey.texts) return survey.texts == 0 ? "it is empty" : "it is text";
  if (moves == 0) return "it is constant";
  if (many && survey.falls == 0) return "it only rises, as a clock or a counter does";
  if (many && survey.rises == 0 && survey.even_steps >= 0.9 * moves) return counts_down;
  return {};
}

}  // namespace

void find_header(io::CsvReader& table, std::vector<std::string> const& wanted,
                 std::string const& origin) {
  auto const is_data = [](io::Cells const& cells) {
    return std::any_of(cells.begin(), cells.end(), [](std::string const& cell) {
      return io::parse_reading(cell) || io::parse_timestamp(cell, false);
    });
  };
  // The most names, then the most cells, and of equals the first, since units come below.
  int rows_above = 0;
  auto const score = [&](io::Cells const& cells) {
    constexpr int many = 1000;
    auto const names = std::count_if(wanted.begin(), wanted.end(), [&](std::string const& name) {
      return std::any_of(cells.begin(), cells.end(), [&](std::string const& cell) {
        return io::heading_stem(cell) == io::heading_stem(name);
      });
    });
    // A TOA5 file first names its station, whatever that is called.
    if (cells[0] == "TOA5" || (names == 0 && is_data(cells))) return 0;
    auto const capped = [](auto count) {
      return static_cast<int>(std::min<std::int64_t>(count, many - 1));
    };
    return (capped(names) * many + capped(cells.size())) * many + many - capped(++rows_above);
  };
  // Titles have dates and serial numbers too, so no row ends the search.
  if (!table.find_table({score, [](io::Cells const& /*cells*/) { return false; }}))
    throw InputError(origin + " does not begin with a header that names its columns");
  constexpr int most_unit_rows = 3;  // A TOA5 file has two.
  auto before = table.place();
  for (int row = 0; row <= most_unit_rows; ++row) {
    before = table.place();
    if (!table.next()) table.refuse("no rows of numbers follow the header");
    if (is_data(table.cells())) break;
  }
  table.return_to(before);
}

Indices named_columns(std::string const& key, std::vector<std::string> const& names,
                      io::CsvReader const& table) {
  auto const& header = table.header();
  Indices columns;
  for (std::string const& name : names) {
    Indices const found = io::find_heading(header, name);
    if (found.empty()) {
      throw SettingError(
          key, fmt::format("names of the file's columns. It has no {}; the nearest is {}",
                           io::excerpt(name), io::excerpt(io::nearest(name, header).value_or(""))));
    }
    if (found.size() > 1) {
      throw SettingError(
          key, fmt::format("names of one column each, but {} fits column {}, {}, and {}, {}",
                           io::excerpt(name), found[0] + 1, io::excerpt(header[found[0]]),
                           found[1] + 1, io::excerpt(header[found[1]])));
    }
    if (std::count(columns.begin(), columns.end(), found[0]) > 0)
      throw SettingError(key, "a list that has " + io::excerpt(name) + " only once");
    columns.push_back(found[0]);
  }
  return columns;
}

std::vector<std::string> reasons_to_leave_out(io::CsvReader& table, RowOrder const& order) {
  std::vector<Survey> surveys(table.header().size());
  auto const start = table.place();
  while (table.next()) {
    for (std::size_t i = 0; i < std::min(surveys.size(), table.cells().size()); ++i)
      surveys[i].add(table.cells()[i]);
  }
  table.return_to(start);
  std::vector<std::string> reasons(surveys.size());
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    reasons[i] = reason_of(surveys[i], order);
    // Where the rows are out of order, a counter does not show itself by rising.
    if (reasons[i].empty() && order.sorted && table.header()[i].empty())
      reasons[i] = "it numbers the rows";
  }
  for (std::size_t const column : order.columns) reasons[column] = "it is the clock";
  return reasons;
}

std::string column_name(io::CsvReader const& table, std::size_t column) {
  std::string const& heading = table.header()[column];
  return heading.empty() ? fmt::format("column {}", column + 1) : io::excerpt(heading);
}

}  // namespace yoke::engines
