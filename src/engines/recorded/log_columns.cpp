#include "log_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/headings.hpp"
#include "io/text.hpp"
#include "io/timestamps.hpp"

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

// Says why a column is not a sensor, if so. A clock or counter has held-out values far from any in
// training. A setting that is raised a few times, or a level that falls unevenly, is no counter.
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

bool is_usual_code(float value) {
  // These come from Campbell and HOBO loggers, the DS18B20 thermometer, and 16-bit registers.
  constexpr std::array<float, 9> known = {-6999, 6999,  7999,   -7999, -888.88F,
                                          -127,  32767, -32768, 65535};
  constexpr float overflow = 2e9;  // Covers 32-bit registers' limits and netCDF's fill values.
  if (std::count(known.begin(), known.end(), value) > 0 || std::abs(value) >= overflow) return true;
  bool const all_nines = fmt::format("{}", value).find_first_not_of("-.9") == std::string::npos;
  return all_nines && (value <= -99 || value >= 999);
}

}  // namespace

void find_header(io::CsvReader& table, std::vector<std::string> const& wanted,
                 std::string const& origin) {
  auto const is_data = [](io::Cells const& cells) {
    return std::any_of(cells.begin(), cells.end(), [](std::string const& cell) {
      return io::parse_reading(cell) || io::parse_timestamp(cell, false);
    });
  };
  // Prefers the most names, then the most cells, then the earliest row, since units come below.
  int rows_above = 0;
  auto const score = [&](io::Cells const& cells) {
    constexpr int many = 1000;
    auto const names = std::count_if(wanted.begin(), wanted.end(), [&](std::string const& name) {
      return std::any_of(cells.begin(), cells.end(), [&](std::string const& cell) {
        return io::heading_stem(cell) == io::heading_stem(name);
      });
    });
    // A TOA5 file's first row describes the station, whose name might match a column's.
    if (cells[0] == "TOA5" || (names == 0 && is_data(cells))) return 0;
    auto const capped = [](auto count) {
      return static_cast<int>(std::min<std::int64_t>(count, many - 1));
    };
    return (capped(names) * many + capped(cells.size())) * many + many - capped(++rows_above);
  };
  // Titles can hold dates and serial numbers too, so no row is allowed to end the search.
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
    // If the rows were out of order, a counter cannot be recognised by its rising.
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

std::vector<float> missing_value_codes(std::vector<float> values) {
  constexpr int most_at_an_end = 4;  // The most distinct codes at either end of the range.
  constexpr double absurd = 50;      // An outlier's distance, in ranges of the other values.
  constexpr int fewest_levels = 10;  // With fewer other values, a rare one may be a setting.
  values.erase(std::remove_if(values.begin(), values.end(), [](float x) { return std::isnan(x); }),
               values.end());
  std::sort(values.begin(), values.end());
  std::vector<float> levels;
  std::unique_copy(values.begin(), values.end(), std::back_inserter(levels));
  int const count = static_cast<int>(levels.size());

  // Whether `ends` levels from `first` are codes, being `gap` away from `core` levels of `range`.
  auto const stand_apart = [&](int first, int ends, double gap, double range, int core) {
    auto const begin = levels.begin() + first;
    if (ends == 0) return true;
    // A column that holds only 0 and 65535 is a switch.
    if (std::all_of(begin, begin + ends, is_usual_code))
      return gap > range && (core > 1 || *begin < 0);
    auto const cells = std::upper_bound(values.begin(), values.end(), begin[ends - 1]) -
                       std::lower_bound(values.begin(), values.end(), *begin);
    return core >= fewest_levels && gap > absurd * range &&
           100 * static_cast<std::size_t>(cells) <= std::max<std::size_t>(values.size(), 100);
  };
  std::vector<float> codes;
  for (int low = 0; low <= most_at_an_end; ++low) {
    for (int high = 0; high <= most_at_an_end && low + high < count; ++high) {
      double const least = levels[low];
      double const most = levels[count - 1 - high];
      int const core = count - low - high;
      if (low + high <= static_cast<int>(codes.size()) ||
          !stand_apart(0, low, least - levels[std::max(low - 1, 0)], most - least, core) ||
          !stand_apart(count - high, high, levels[count - std::max(high, 1)] - most, most - least,
                       core))
        continue;
      codes.assign(levels.begin(), levels.begin() + low);
      codes.insert(codes.end(), levels.end() - high, levels.end());
    }
  }
  return codes;
}

}  // namespace yoke::engines
