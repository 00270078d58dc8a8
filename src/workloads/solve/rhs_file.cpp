#include <fmt/format.h>

#include <algorithm>

#include "config.hpp"
#include "io/csv.hpp"
#include "io/text.hpp"
#include "transfer/device.hpp"

namespace yoke::solve {
namespace {

double value_in(io::CsvReader const& table, std::size_t column) {
  return table.finite_number(column, System::max_value);
}

void require_length(std::size_t values, std::string const& origin, int rows) {
  if (values == static_cast<std::size_t>(rows)) return;
  throw InputError(fmt::format(
      "{}: the right-hand side has the wrong length: {} values, where the matrix has {} rows",
      origin, values, rows));
}

// Reads the given column, or else every cell in order: a column, a row, or the lines of a grid.
std::vector<double> in_order(io::CsvReader& table, std::optional<std::size_t> column) {
  std::vector<double> values;
  std::size_t const width = table.cells().size();
  do {
    if (!column && table.cells().size() != width)
      table.refuse(fmt::format("{} cells, after {} in the first row", table.cells().size(), width));
    for (std::size_t i = 0; i < (column ? 1 : width); ++i)
      values.push_back(value_in(table, column.value_or(i)));
  } while (table.next());
  return values;
}

// Reads (row, value) pairs. Rows count from 1, or from 0 if a row 0 is listed.
std::vector<double> by_row(io::CsvReader& table, std::size_t row_column, std::size_t value_column,
                           std::string const& origin, int rows) {
  std::vector<std::pair<double, double>> listed;
  do {
    listed.emplace_back(value_in(table, row_column), value_in(table, value_column));
  } while (table.next());
  require_length(listed.size(), origin, rows);
  std::sort(listed.begin(), listed.end());
  std::vector<double> values;
  double expected = listed[0].first == 0 ? 0 : 1;
  for (auto const& [row, value] : listed) {
    if (row != expected) {
      throw InputError(fmt::format("{}: row {} is listed where row {} is due; each must come once",
                                   origin, row, expected));
    }
    values.push_back(value);
    ++expected;
  }
  return values;
}

std::vector<double> read_table(std::string text, std::string const& origin, int rows) {
  io::CsvReader table(std::move(text), origin, {"row", "value", "rhs", "b"});
  auto row = table.column("row");
  auto value = table.column("value");
  for (char const* const heading : {"rhs", "b"}) value = value ? value : table.column(heading);
  if (!table.next()) table.refuse("no values");
  // Two cells a line are a row and its value, unless they are all of a tiny system's values.
  std::size_t const width = table.cells().size();
  bool pairs = width == 2;
  if (pairs && !row && !value && rows <= 4) {
    auto copy = table;
    pairs = in_order(copy, std::nullopt).size() != static_cast<std::size_t>(rows);
  }
  if (!value && (row || pairs)) {
    if (width != 2) table.refuse("which column holds the values? Head it \"value\"");
    row = row.value_or(0);
    value = 1 - *row;
  }
  if (row && value) return by_row(table, *row, *value, origin, rows);
  std::vector<double> values = in_order(table, value);
  bool const square = width * width == values.size();
  if (!value && width > 1 && width < values.size() && !square)
    throw InputError(origin + ": which column holds the right-hand side? Head it \"value\"");
  return values;
}

}  // namespace

std::vector<double> read_rhs(std::string text, std::string const& origin, int rows) {
  std::vector<double> values =
      io::is_matrix_market(text)
          ? io::read_market_vector(text, origin, {transfer::free_host_bytes(), System::max_value})
          : read_table(std::move(text), origin, rows);
  require_length(values.size(), origin, rows);
  return values;
}

}  // namespace yoke::solve
