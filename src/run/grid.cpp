#include "grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "io/text.hpp"
#include "yoke/core/digest.hpp"

namespace yoke::run {
namespace {

[[noreturn]] void refuse(std::string const& axis, std::string const& complaint) {
  throw InputError(fmt::format("--over {}: {}", io::excerpt(axis), complaint));
}

[[noreturn]] void refuse_size(std::string const& axis) {
  refuse(axis, fmt::format("the grid has more than {} points", Grid::most_points));
}

// Splits at the commas that lie outside TOML's lists, tables and quotes.
std::vector<std::string> split_values(std::string const& axis, std::string_view text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  char quote = 0;
  bool escaped = false;
  for (char const c : text) {
    if (c == ',' && depth == 0 && quote == 0) {
      parts.emplace_back();
      continue;
    }
    if (quote != 0) {
      if (c == quote && !escaped) quote = 0;
      escaped = quote == '"' && c == '\\' && !escaped;
    } else if ((c == '"' || c == '\'') && (depth > 0 || io::trim(parts.back()).empty())) {
      quote = c;  // Within a bare word it is a letter.
    } else {
      depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
    }
    parts.back() += c;
  }
  if (depth != 0 || quote != 0) refuse(axis, "a bracket or a quote has no partner");
  return parts;
}

std::vector<std::string> values_of(std::string const& axis, std::string_view text) {
  std::vector<std::string> values;
  for (std::string const& part : split_values(axis, text)) {
    std::string_view const value = io::trim(part);
    if (value.empty()) refuse(axis, "a value is empty");
    std::size_t const dots = std::min(value.find(".."), value.size());
    auto const first = io::parse_whole_number(value.substr(0, dots));
    auto const last = io::parse_whole_number(value.substr(std::min(dots + 2, value.size())));
    if (!first || !last) {
      values.emplace_back(value);
      continue;
    }
    if (*last < *first) refuse(axis, fmt::format("the range {} runs backwards", value));
    for (std::int64_t number = *first;; ++number) {
      values.push_back(std::to_string(number));
      if (values.size() > Grid::most_points) refuse_size(axis);
      if (number == *last) break;
    }
  }
  return values;
}

// A run that counted twice would narrow the bands.
void require_distinct(std::string const& axis, std::vector<std::string> const& values) {
  std::set<std::string> known;
  for (std::string const& value : values) {
    io::Deck parsed;
    parsed.set("value=" + value, "--over");
    if (!known.insert(fmt::format("{}", parsed.values())).second)
      refuse(axis, fmt::format("{} is there twice", io::excerpt(value)));
  }
}

}  // namespace

Grid::Grid(std::vector<std::string> const& axes) {
  for (std::string const& axis : axes) {
    std::size_t const equals = axis.find('=');
    std::string const key = io::lower_case(io::trim(std::string_view(axis).substr(0, equals)));
    if (equals == std::string::npos || key.empty()) refuse(axis, "expected key=a,b,c");
    if (!values(key).empty()) refuse(axis, "that key has an --over already");
    axes_.push_back({key, values_of(axis, std::string_view(axis).substr(equals + 1))});
    points_ *= axes_.back().values.size();
    if (points_ > most_points) refuse_size(axis);
    require_distinct(axis, axes_.back().values);
  }
}

std::vector<Grid::Setting> Grid::settings(std::size_t point) const {
  std::vector<Setting> all(axes_.size());
  for (std::size_t i = axes_.size(); i-- > 0; point /= axes_[i].values.size())
    all[i] = {axes_[i].key, axes_[i].values[point % axes_[i].values.size()]};
  return all;
}

std::vector<std::string> Grid::values(std::string const& key) const {
  for (Axis const& axis : axes_) {
    if (axis.key == key) return axis.values;
  }
  return {};
}

io::Deck Grid::deck_of(std::size_t point, io::Deck deck) const {
  for (auto const& [key, value] : settings(point)) {
    if (deck.was_set(key)) refuse(key, "--set gives that key too");
    deck.set(fmt::format("{}={}", key, value), "--over");
  }
  return deck;
}

std::string Grid::name_of(std::size_t point) const {
  std::vector<std::string> parts;
  for (auto const& [key, value] : settings(point))
    parts.push_back(fmt::format("{}={}", key, value));
  std::sort(parts.begin(), parts.end());
  std::string whole = fmt::format("{}", fmt::join(parts, ","));
  constexpr std::size_t longest = 200;
  std::string name = whole.substr(0, longest);
  // What is left needs no quotes in a shell, and leaves no folder.
  for (char& c : name) {
    bool const is_plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                          std::string_view("0123456789.,=_+-").find(c) != std::string_view::npos;
    if (!is_plain) c = '_';
  }
  if (name == whole) return whole;
  Digest digest;
  digest.add(whole.data(), whole.size());
  return fmt::format("{}-{}", name, digest.hex());
}

}  // namespace yoke::run
