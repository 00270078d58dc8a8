#include "yoke/io/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "yoke/core/error.hpp"
#include "yoke/io/text.hpp"

namespace yoke::io {
namespace {

bool is_comment(std::string_view start) { return start[0] == '#' && !is_spreadsheet_error(start); }

// From the last row of data, which cannot be a title. Beside another separator, commas are decimal.
char separator_of(std::string_view text) {
  std::string_view line;
  while (!text.empty() && (trim(line, " \t,;|").empty() || is_comment(line))) {
    std::size_t const start = text.find_last_of("\r\n") + 1;
    line = trim(text.substr(start));
    text = text.substr(0, start == 0 ? 0 : start - 1);
  }
  std::string unquoted;
  auto const parts = split(line, "\"");
  for (std::size_t i = 0; i < parts.size(); i += 2) unquoted += parts[i];
  for (char const separator : {'\t', ';', '|', ',', ' '}) {
    if (unquoted.find(separator) != std::string::npos) return separator;
  }
  return ',';
}

// Of a number with a point or a comma in it.
bool could_mark_thousands(std::string_view number) {
  number.remove_prefix(number.find_first_of("0123456789.,"));
  std::size_t const mark = number.find_first_not_of("0123456789");
  return number[0] != '0' && mark >= 1 && mark <= 3 && number.size() == mark + 4 &&
         number.find_last_not_of("0123456789") == mark;
}

}  // namespace

std::optional<double> parse_cell(std::string const& cell) {
  if (auto const number = parse_number(cell)) return number;
  constexpr std::string_view minus_sign = "\u2212";
  std::string plain = cell;
  if (plain.compare(0, minus_sign.size(), minus_sign) == 0)
    plain.replace(0, minus_sign.size(), "-");
  std::replace(plain.begin(), plain.end(), ',', '.');
  return parse_number(plain);
}

std::optional<bool> parse_switch(std::string_view cell) {
  std::string const word = lower_case(cell);
  if (word == "true" || word == "on" || word == "yes") return true;
  if (word == "false" || word == "off" || word == "no") return false;
  return {};
}

std::optional<double> parse_reading(std::string const& cell) {
  if (auto const number = parse_cell(cell)) return number;
  if (auto const state = parse_switch(cell)) return *state ? 1 : 0;
  if (cell.empty() || cell.back() != '%') return {};
  return parse_cell(std::string(trim(cell, " %")));
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 12> words = {
      "", "nan", "na", "n/a", "n.a", "<na>", "nat", "null", "none", "missing", "inf", "?"};
  return is_spreadsheet_error(cell) ||
         std::count(words.begin(), words.end(), lower_case(trim(cell, "+-."))) > 0;
}

std::string csv_heading(std::string_view cell) {
  return lower_case(trim(cell.substr(0, cell.find_first_of("([")), " #"));
}

bool looks_numeric(std::string const& cell) {
  return parse_cell(cell) ||
         (cell.find_first_of("0123456789.") < 2 && cell.find(' ') == std::string::npos);
}

CsvReader::CsvReader(std::string text, std::string origin)
    : text_(std::move(text)), origin_(std::move(origin)), separator_(separator_of(text_)) {
  place_.offset = text_.size() - utf8_content(text_, origin_).size();
}

CsvReader::CsvReader(std::string text, std::string origin, std::vector<std::string> const& names)
    : CsvReader(std::move(text), std::move(origin)) {
  find_table(names);
}

void CsvReader::take_header() {
  header_ = cells_;
  if (header_.size() == 1) separator_ = ';';  // In a lone column, commas are decimal.
}

void CsvReader::find_table(std::vector<std::string> const& names) {
  constexpr int most_title_rows = 100;
  auto const named = [&](std::string const& cell) {
    return std::find(names.begin(), names.end(), csv_heading(cell)) != names.end();
  };
  std::optional<Place> data;
  Place before = place_;
  for (int row = 0; row < most_title_rows && next(); ++row, before = place_) {
    if (std::any_of(cells_.begin(), cells_.end(), named)) {
      header_ = cells_;
      data = place_;
    } else if (looks_numeric(cells_.back())) {
      if (!header_.empty()) break;
      if (!data) data = before;
    }
  }
  if (!data) throw InputError(origin_ + " does not begin with a header or with numbers");
  place_ = *data;
  cells_ = header_;
  take_header();
}

// A quote that is not closed must not take the rows after it for text. Nor must two such.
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
  // Rows that it has swallowed have a row's separators. The last of them ends at this column.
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

// "#" alone in its cell is a column of row numbers.
bool CsvReader::at_comment() const {
  std::string_view const rest = std::string_view(text_).substr(place_.offset);
  std::size_t const start = rest.find_first_not_of(" \t");
  if (start == std::string_view::npos || rest[start] != '#') return false;
  std::string const ends = {separator_, '\r', '\n'};
  std::string_view const cell = rest.substr(start, rest.find_first_of(ends, start) - start);
  bool const heads_column = cell == "#" && separator_ != ' ' && separator_ != '\t' &&
                            text_[place_.offset + start + 1] == separator_;
  return is_comment(cell) && !heads_column;
}

void CsvReader::read_row() {
  cells_.assign(1, {});
  ++place_.line;
  std::size_t& at = place_.offset;
  if (at_comment()) at = std::min(text_.find_first_of("\r\n", at), text_.size());
  while (at < text_.size()) {
    char const c = text_[at++];
    std::string& cell = cells_.back();
    if (c == '"' && trim(cell).empty()) {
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
}

bool CsvReader::next() {
  while (place_.offset < text_.size()) {
    read_row();
    // A spreadsheet puts a comment in quotes, alone in its row, if it has a separator in it.
    if (cells_.size() > 1 || (cells_.size() == 1 && !is_comment(cells_[0]))) return true;
  }
  return false;
}

bool CsvReader::at_last_row() {
  auto here = std::pair(place_, cells_);
  bool const last = !next();
  std::tie(place_, cells_) = std::move(here);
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

std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (char const c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace yoke::io
