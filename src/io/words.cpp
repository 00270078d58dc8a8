#include "words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "text.hpp"
#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

bool separates(char c) { return c == ' ' || c == '\t' || c == ',' || c == ';'; }

template <class Test>
std::string_view take_until(std::string_view& text, Test const& test) {
  std::string_view const taken =
      text.substr(0, std::find_if(text.begin(), text.end(), test) - text.begin());
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

WordReader::WordReader(std::string_view text, std::string origin)
    : text_(utf8_content(text, origin)), origin_(std::move(origin)) {}

void WordReader::skip_separators() {
  take_until(line_, [](char c) { return !separates(c); });
  if (!line_.empty() && (line_[0] == '%' || line_[0] == '#') && !is_spreadsheet_error(line_))
    line_ = {};
}

bool WordReader::next_line() {
  while (!text_.empty()) {
    line_ = take_until(text_, [](char c) { return c == '\n' || c == '\r'; });
    text_.remove_prefix(text_.substr(0, 2) == "\r\n" ? 2 : text_.substr(0, 1).size());
    ++number_;
    skip_separators();
    if (!line_.empty()) return true;
  }
  return false;
}

std::string_view WordReader::word() {
  std::string_view const found = take_until(line_, [](char c) { return separates(c); });
  skip_separators();
  return found;
}

std::string_view WordReader::required_word(char const* what) {
  if (line_.empty()) {
    refuse(
        fmt::format("the {} is missing{}", what, text_.empty() ? ": is the file cut short?" : ""));
  }
  return word();
}

double WordReader::finite_number(char const* what, double largest) {
  std::string_view const text = required_word(what);
  auto const number = parse_number(text);
  if (!number || !(std::abs(*number) <= largest)) {
    refuse(fmt::format("the {} is {}; it must be a finite number, within {:.2g} of 0", what,
                       excerpt(text), largest));
  }
  return *number;
}

std::int64_t WordReader::whole_number(char const* what, std::int64_t low, std::int64_t high) {
  std::string_view const text = required_word(what);
  auto const number = parse_whole_number(text);
  if (!number || *number < low || *number > high) {
    refuse(fmt::format("the {} is {}; it must be a whole number from {} to {}", what, excerpt(text),
                       low, high));
  }
  return *number;
}

void WordReader::refuse(std::string const& complaint) const {
  throw InputError(fmt::format("{}:{}: {}", origin_, std::max<std::size_t>(number_, 1), complaint));
}

}  // namespace yoke::io
