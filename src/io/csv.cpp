#include "csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "text.hpp"
#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

// Returns whether the point or comma in a number could be a thousands separator, as in 1.250.
bool could_mark_thousands(std::string_view number) {
  number.remove_prefix(number.find_first_of("0123456789.,"));
  std::size_t const mark = number.find_first_not_of("0123456789");
  return number[0] != '0' && mark >= 1 && mark <= 3 && number.size() == mark + 4 &&
         number.find_last_not_of("0123456789") == mark;
}

}  // namespace

// Reads a quoted cell, which may span lines. A stray quote must not swallow the rows after it, even
// if a second stray quote seems to close it.
void CsvReader::read_quoted(std::string& cell) {
  std::size_t& at = place_.offset;
  for (;; ++at) {
    std::size_t const quote = text_.find('"', at);
    if (quote == std::string::npos) refuse("a quote opens here and is never closed");
    cell.append(text_, at, quote - at);
    at = quote + 1;
    if (text_[at] != '"') break;
    cell += '"';
  }
  if (cell.find_first_of("\r\n") == std::string::npos) return;
  auto const lines = split(cell, cell.find('\n') == std::string::npos ? "\r" : "\n");
  std::size_t const after = std::min(text_.find_first_not_of(' ', at), text_.size());
  bool const ends_cell = separator_ == ' ' || text_[after] == separator_ || text_[after] <= '\r';
  // Swallowed rows would have a full row's separators, and the last of them end at this column.
  std::size_t const column = cells_.size() - 1;
  auto const is_row = [&](std::string_view line, std::size_t separators) {
    return separator_ != ' ' && separators > 0 &&
           static_cast<std::size_t>(std::count(line.begin(), line.end(), separator_)) >= separators;
  };
  std::size_t const width = std::max(header_.size(), cells_.size());
  if (!ends_cell || is_row(lines.back(), column) ||
      std::any_of(lines.begin() + 1, lines.end() - 1,
                  [&](std::string_view line) { return is_row(line, width - 1); })) {
    refuse(fmt::format("a quote opens here and is not closed before line {}",
                       place_.line + lines.size() - 1));
  }
  place_.line += lines.size() - 1;
}

// A "#" alone in its cell is no comment: it is the heading of a column of row numbers.
bool CsvReader::at_comment() const {
  std::string_view const rest = std::string_view(text_).substr(place_.offset);
  std::size_t const start = rest.find_first_not_of(" \t");
  if (start == std::string_view::npos || rest[start] != '#') return false;
  std::string const ends = {separator_, '\r', '\n'};
  std::string_view const cell = rest.substr(start, rest.find_first_of(ends, start) - start);
  bool const heads_column = cell == "#" && separator_ != ' ' && separator_ != '\t' &&
                            text_[place_.offset + start + 1] == separator_;
  return !is_spreadsheet_error(cell) && !heads_column;
}

void CsvReader::read_row() {
  cells_.assign(1, {});
  ++place_.line;
  std::size_t& at = place_.offset;
  commented_ = text_[at] <= '#' && at_comment();
  while (at < text_.size()) {
    char const c = text_[at++];
    std::string& cell = cells_.back();
    if (c == '"' && !commented_ && trim(cell).empty()) {
      read_quoted(cell);
    } else if (c == '\n' || c == '\r') {
      if (c == '\r' && text_[at] == '\n') ++at;
      break;
    } else if (c != separator_) {
      std::size_t const first = at - 1;
      while (at < text_.size() && text_[at] > '"' && text_[at] != separator_) ++at;
      cell.append(text_, first, at - first);
    } else if (c != ' ' || !cell.empty()) {
      cells_.emplace_back();
    }
  }
  for (std::string& cell : cells_) {
    bool const padded = !cell.empty() && (cell.front() <= ' ' || cell.back() <= ' ');
    if (padded) cell = std::string(trim(cell));
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  // A spreadsheet puts a comment in quotes, alone in its row, if it has a separator in it.
  if (cells_.size() == 1 && cells_[0][0] == '#' && !is_spreadsheet_error(cells_[0]))
    commented_ = true;
}

bool CsvReader::next() {
  while (place_.offset < text_.size()) {
    read_row();
    if (cells_.empty()) continue;
    if (!commented_) return true;
    bool const is_name = cells_[0].size() > 1 && cells_[0][1] != ' ' && cells_[0][1] != '#';
    if (takes_hash_rows_ && is_name && is_shaped_like_last_row()) return true;
  }
  return false;
}

bool CsvReader::at_last_row() {
  auto here = std::tuple(place_, cells_, commented_);
  bool const last = !next();
  std::tie(place_, cells_, commented_) = std::move(here);
  return last;
}

std::optional<std::size_t> CsvReader::column(std::string const& name) const {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < header_.size(); ++i) {
    if (csv_heading(header_[i]) != name) continue;
    if (found) refuse("two columns are named " + name);
    found = i;
  }
  return found;
}

std::optional<std::size_t> CsvReader::first_column(Cells const& names) const {
  for (std::string const& name : names) {
    if (auto const found = column(name)) return found;
  }
  return std::nullopt;
}

void CsvReader::require_width() const {
  if (!header_.empty() && cells_.size() > header_.size()) {
    refuse(fmt::format("{} cells under a header of {}", cells_.size(), header_.size()));
  }
}

std::string const& CsvReader::cell(std::size_t column) const {
  require_width();
  if (column >= cells_.size() || cells_[column].empty()) {
    refuse(fmt::format("column {} is empty", column + 1));
  }
  return cells_[column];
}

double CsvReader::number(std::size_t column) const {
  std::string const& cell = this->cell(column);
  auto const value = parse_cell(cell);
  if (!value) refuse(fmt::format("{} in column {} is not a number", excerpt(cell), column + 1));
  check_marks(cell);
  return *value;
}

double CsvReader::reading(std::size_t column) const {
  require_width();
  if (column >= cells_.size()) return NAN;
  std::string const& cell = cells_[column];
  auto const value = parse_reading(cell);
  if (!value) return is_missing(cell) ? NAN : number(column);
  check_marks(cell.back() == '%' ? std::string(trim(cell, " %")) : cell);
  return std::isfinite(*value) ? *value : NAN;
}

void CsvReader::check_marks(std::string const& number) const {
  bool const has_comma = number.find(',') != std::string::npos;
  if (!has_comma && number.find('.') == std::string::npos) return;
  Mark& mark = has_comma ? comma_ : point_;
  if (mark.example.empty() || (!mark.doubtful && could_mark_thousands(number)))
    mark = {number, could_mark_thousands(number)};
  if (comma_.doubtful && separator_ != ';') {
    refuse(excerpt(comma_.example) +
           " could have a decimal comma or a mark of thousands: write a point, or no mark");
  }
  if ((comma_.doubtful || point_.doubtful) && !comma_.example.empty() && !point_.example.empty()) {
    refuse(fmt::format("of {} and {}, one may have a mark of thousands: save numbers without those",
                       excerpt(point_.example), excerpt(comma_.example)));
  }
}

double CsvReader::finite_number(std::size_t column, double largest) const {
  double const value = number(column);
  if (!(std::abs(value) <= largest)) {
    refuse(fmt::format("column {} is {}; it must be a finite number, within {:.2g} of 0",
                       column + 1, excerpt(cells_[column]), largest));
  }
  return value;
}

void CsvReader::refuse(std::string const& complaint) const {
  throw InputError(
      fmt::format("{}:{}: {}", origin_, std::max<std::size_t>(place_.line, 1), complaint));
}

}  // namespace yoke::io
