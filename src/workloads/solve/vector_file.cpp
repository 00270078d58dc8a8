#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "config.hpp"
#include "io/csv.hpp"
#include "io/text.hpp"
#include "transfer/device.hpp"

namespace yoke::solve {
namespace {

double value_in(io::CsvReader const& table, std::size_t column) {
  return table.finite_number(column, System::max_value);
}

// A file's vectors, and what messages call them.
struct Wanted {
  void require_length(std::size_t values) const {
    if (values == rows) return;
    throw InputError(
        fmt::format("{}: the {} has the wrong length: {} values, where the matrix has {} rows",
                    origin, what, values, rows));
  }

  std::string const& origin;
  std::string const& what;
  std::size_t rows;
};

using Columns = std::vector<std::size_t>;

// Returns the chosen cells of each line, or else all of them.
std::vector<double> read_cells(io::CsvReader& table, Columns const& chosen) {
  std::vector<double> values;
  std::size_t const width = table.cells().size();
  do {
    if (chosen.empty() && table.cells().size() != width)
      table.refuse(fmt::format("{} cells, after {} in the first row", table.cells().size(), width));
    for (std::size_t i = 0; i < (chosen.empty() ? width : chosen.size()); ++i)
      values.push_back(value_in(table, chosen.empty() ? i : chosen[i]));
  } while (table.next());
  return values;
}

// Takes lines of `width` cells to (vector, row). If they are `numbered`, each begins with its row,
// which counts from 1, or from 0 if a row 0 is listed.
std::vector<double> by_column(std::vector<double> const& cells, std::size_t width, bool numbered,
                              Wanted const& wanted) {
  wanted.require_length(cells.size() / width);
  std::vector<std::size_t> lines(wanted.rows);
  std::iota(lines.begin(), lines.end(), 0);
  auto const row_of = [&](std::size_t line) { return cells[line * width]; };
  if (numbered) {
    std::sort(lines.begin(), lines.end(),
              [&](std::size_t one, std::size_t other) { return row_of(one) < row_of(other); });
    double expected = row_of(lines[0]) == 0 ? 0 : 1;
    for (std::size_t const line : lines) {
      if (row_of(line) != expected) {
        throw InputError(
            fmt::format("{}: row {} is listed where row {} is due; each must come once",
                        wanted.origin, row_of(line), expected));
      }
      ++expected;
    }
  }
  std::vector<double> values;
  for (std::size_t column = numbered ? 1 : 0; column < width; ++column) {
    for (std::size_t const line : lines) values.push_back(cells[line * width + column]);
  }
  return values;
}

// A few mistyped row numbers must be reported, and not make a vector of the rest.
bool begins_with_rows(std::vector<double> const& cells, std::size_t width) {
  std::size_t const lines = cells.size() / width;
  std::vector<bool> seen(lines + 1);
  for (std::size_t line = 0; line < lines; ++line) {
    double const row = cells[line * width];
    if (row >= 0 && row <= static_cast<double>(lines) && row == std::floor(row))
      seen[static_cast<std::size_t>(row)] = true;
  }
  return 2 * static_cast<std::size_t>(std::count(seen.begin(), seen.end(), true)) > lines;
}

// Whether it is "value", "rhs" or "b", with or without a number, or R's "V1", "V2", ...
bool heads_values(std::string const& cell) {
  std::string const heading = io::csv_heading(cell);
  std::string const stem = heading.substr(0, heading.find_last_not_of("0123456789_ ") + 1);
  return stem == "value" || stem == "rhs" || stem == "b" || (stem == "v" && stem != heading);
}

// Returns the number that ends a heading, or 0.
double number_in(std::string const& cell) {
  std::string const heading = io::csv_heading(cell);
  return io::parse_cell(heading.substr(heading.find_last_not_of("0123456789") + 1)).value_or(0);
}

std::vector<double> read_table(std::string text, Wanted const& wanted) {
  io::CsvReader table(std::move(text), wanted.origin);
  auto const is_header = [](io::Cells const& cells) {
    return std::any_of(cells.begin(), cells.end(), [](std::string const& cell) {
      return io::csv_heading(cell) == "row" || heads_values(cell);
    });
  };
  io::Cells title;  // The last row of words above the numbers.
  auto const is_data = [&](io::Cells const& cells) {
    bool const data = io::looks_numeric(cells.back());
    if (!data) title = cells;
    return data;
  };
  if (!table.find_table({is_header, is_data}))
    throw InputError(wanted.origin + " does not begin with a header or with numbers");
  if (!table.next()) table.refuse("no values");
  std::size_t const width = table.cells().size();
  auto const row = table.column("row");
  Columns chosen;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (heads_values(table.header()[column])) chosen.push_back(column);
  }
  std::stable_sort(chosen.begin(), chosen.end(), [&](std::size_t one, std::size_t other) {
    return number_in(table.header()[one]) < number_in(table.header()[other]);
  });
  std::string const which = fmt::format(
      R"(which column holds the {}? Head it "value", or several "value1", "value2", ...)",
      wanted.what);
  if (row && chosen.empty()) {
    if (width != 2) table.refuse(which);
    chosen = {1 - *row};
  }
  if (!chosen.empty()) {
    if (row) chosen.insert(chosen.begin(), *row);
    return by_column(read_cells(table, chosen), chosen.size(), row.has_value(), wanted);
  }

  if (table.cells()[0].empty()) table.refuse(which);  // pandas heads a matrix ",0,1".
  std::vector<double> cells = read_cells(table, {});
  bool const one_vector = width == 1 || width == cells.size() || width * width == cells.size();
  if (one_vector && cells.size() == wanted.rows) return cells;  // A column, a row, or a grid.
  if (one_vector && cells.size() / width != wanted.rows) wanted.require_length(cells.size());
  bool const numbered = begins_with_rows(cells, width);
  if (width == 2 && !numbered && cells.size() / width == wanted.rows && title.size() != width &&
      std::all_of(cells.begin(), cells.end(), [](double cell) { return cell == std::floor(cell); }))
    throw InputError(wanted.origin + ": " + which + " If the commas are decimal marks, use points");
  // Columns with other headings, such as x, y and f, are not all vectors.
  if (title.size() == width && width > (numbered ? 2 : 1))
    throw InputError(wanted.origin + ": " + which);
  return by_column(cells, width, numbered, wanted);
}

}  // namespace

std::vector<double> read_vectors(std::string text, std::string const& origin, int rows,
                                 std::string const& what) {
  Wanted const wanted = {origin, what, static_cast<std::size_t>(rows)};
  if (!io::is_matrix_market(text)) return read_table(std::move(text), wanted);
  auto [length, values] =
      io::read_market_columns(text, origin, {transfer::free_host_bytes(), System::max_value});
  wanted.require_length(length == 1 && rows > 1 ? values.size() : length);
  return std::move(values);
}

}  // namespace yoke::solve
