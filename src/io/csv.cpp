#include "yoke/io/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <regex>

#include "yoke/core/error.hpp"
#include "yoke/io/text.hpp"

namespace yoke::io {
namespace {

std::optional<double> parse(std::string cell) {
  std::replace(cell.begin(), cell.end(), ',', '.');
  char const* const end = cell.data() + cell.size();
  double value = 0;
  auto const [stop, error] = std::from_chars(cell.data() + (cell[0] == '+' ? 1 : 0), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

std::string heading(std::string_view cell) {
  return lower_case(trim(cell.substr(0, cell.find_first_of("([")), " #"));
}

// A mistyped first number must be refused, and not passed over as a title.
bool looks_numeric(std::string const& cell) {
  return parse(cell) ||
         (cell.find_first_of("0123456789.") < 2 && cell.find(' ') == std::string::npos);
}

// A spreadsheet's errors, such as #N/A and #DIV/0!, are cells.
bool is_comment(std::string_view start) {
  return start[0] == '#' && start.rfind("#N/A", 0) != 0 &&
         start.find_first_of("!?") >= start.find(' ');
}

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

}  // namespace

CsvReader::CsvReader(std::string text, std::string origin, std::vector<std::string> const& names)
    : text_(std::move(text)), origin_(std::move(origin)), separator_(separator_of(text_)) {
  if (text_.find('\0') != std::string::npos) {
    throw InputError(origin_ + " is not UTF-8 text: save it as CSV in UTF-8");
  }
  if (text_.rfind("\xEF\xBB\xBF", 0) == 0) place_.offset = 3;
  find_table(names);
}

void CsvReader::find_table(std::vector<std::string> const& names) {
  constexpr int most_title_rows = 100;
  auto const named = [&](std::string const& cell) {
    return std::find(names.begin(), names.end(), heading(cell)) != names.end();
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
  if (header_.size() == 1) separator_ = ';';  // In a lone column, commas are decimal.
}

void CsvReader::read_row() {
  cells_.assign(1, {});
  ++place_.line;
  bool quoted = false;
  for (std::size_t& at = place_.offset; at < text_.size();) {
    char const c = text_[at++];
    std::string& cell = cells_.back();
    if (c == '"' && (quoted || trim(cell).empty())) {
      bool const doubled = quoted && text_[at] == '"';
      if (doubled) cell += text_[at++];
      quoted = doubled || !quoted;
    } else if (quoted) {
      cell += c;
      if (c == '\n') ++place_.line;
    } else if (c == '\n' || c == '\r') {
      if (c == '\r' && text_[at] == '\n') ++at;
      break;
    } else if (c != separator_) {
      cell += c;
    } else if (c != ' ' || !cell.empty()) {
      cells_.emplace_back();
    }
  }
  for (std::string& cell : cells_) cell = std::string(trim(cell));
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool CsvReader::next() {
  while (place_.offset < text_.size()) {
    read_row();
    if (!cells_.empty() && (cells_[0].empty() || !is_comment(cells_[0]))) return true;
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
    if (heading(header_[i]) != name) continue;
    if (found) refuse("two columns are named " + name);
    found = i;
  }
  return found;
}

double CsvReader::number(std::size_t column) const {
  if (!header_.empty() && cells_.size() > header_.size()) {
    refuse(fmt::format("{} cells under a header of {}", cells_.size(), header_.size()));
  }
  if (column >= cells_.size() || cells_[column].empty()) {
    refuse(fmt::format("column {} is empty", column + 1));
  }
  std::string const& cell = cells_[column];
  static std::regex const thousands(R"([-+]?[1-9]\d{0,2},\d{3})");
  constexpr std::size_t longest_thousands = 8;
  if (separator_ != ';' && cell.find(',') != std::string::npos &&
      cell.size() <= longest_thousands && std::regex_match(cell, thousands)) {
    refuse(excerpt(cell) +
           " could have a decimal comma or a mark of thousands: write a point, or no mark");
  }
  auto const value = parse(cell);
  if (!value) refuse(fmt::format("{} in column {} is not a number", excerpt(cell), column + 1));
  return *value;
}

void CsvReader::refuse(std::string const& complaint) const {
  throw InputError(fmt::format("{}:{}: {}", origin_, place_.line, complaint));
}

std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (char const c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace yoke::io
