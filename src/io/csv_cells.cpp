// Parses and formats single cells.

#include <algorithm>
#include <array>

#include "csv.hpp"
#include "text.hpp"

namespace yoke::io {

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

std::string csv_text(std::string_view text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (char const c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace yoke::io
