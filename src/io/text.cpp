#include "text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

constexpr std::size_t longest_word = 80;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> cost(to.size() + 1);
  std::iota(cost.begin(), cost.end(), 0);
  for (char const letter : from) {
    std::size_t diagonal = cost[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      std::size_t const replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = std::exchange(cost[j], std::min({replaced, cost[j] + 1, cost[j - 1] + 1}));
    }
  }
  return cost.back();
}

template <class Number>
std::optional<Number> parse_plain(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  Number value = 0;
  auto const [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string_view trim(std::string_view text, std::string_view characters) {
  text.remove_prefix(std::min(text.find_first_not_of(characters), text.size()));
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    std::size_t const end = std::min(text.find_first_of(separators, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string_view utf8_content(std::string_view text, std::string const& origin) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(origin +
                     " is not UTF-8 text: unpack it, or save it as plain text or CSV in UTF-8");
  }
  return text.substr(text.substr(0, 3) == "\xEF\xBB\xBF" ? 3 : 0);
}

bool is_spreadsheet_error(std::string_view text) {
  return text.substr(0, 4) == "#N/A" ||
         (text.substr(0, 1) == "#" && text.find_first_of("!?") < text.find(' '));
}

std::optional<double> parse_number(std::string_view text) {
  if (auto const number = parse_plain<double>(text)) return number;
  if (text.empty() || text.find_first_not_of("0123456789+-.dD") != std::string_view::npos)
    return {};
  std::string plain(text);
  if (std::size_t const letter = plain.find_first_of("dD"); letter != std::string::npos) {
    plain[letter] = 'e';
  } else if (plain.size() > 5 && plain.find('.') != std::string::npos &&
             plain.find_last_of("+-") == plain.size() - 4) {
    plain.insert(plain.end() - 4, 'e');
  }
  return parse_plain<double>(plain);
}

std::optional<std::int64_t> parse_whole_number(std::string_view text) {
  if (auto const number = parse_plain<std::int64_t>(text)) return number;
  auto const real = parse_number(text);
  if (!real || *real != std::floor(*real) || std::abs(*real) > 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(*real);
}

std::string excerpt(std::string_view text) {
  return fmt::format("{:?}{}", text.substr(0, longest_word),
                     text.size() > longest_word ? "..." : "");
}

std::optional<std::string> nearest(std::string_view text, std::vector<std::string> const& words,
                                   std::size_t max_edits) {
  std::optional<std::string> best;
  std::size_t fewest = std::string::npos;
  for (auto const& word : words) {
    std::size_t const edits = edit_distance(text.substr(0, longest_word), word);
    if (edits < fewest && edits <= max_edits) {
      best = word;
      fewest = edits;
    }
  }
  return best;
}

std::string format_bytes(double bytes) {
  for (char const* unit : {"kB", "MB", "GB"}) {
    bytes /= 1000;
    if (bytes < 1000) return fmt::format("{:.1f} {}", bytes, unit);
  }
  return fmt::format("{:.1f} TB", bytes / 1000);
}

std::optional<double> parse_duration(std::string_view text) {
  constexpr std::array<double, 4> unit_seconds = {1, 60, 3600, 86400};
  std::string const word = lower_case(trim(text));
  if (word.empty()) return std::nullopt;
  std::size_t unit = std::string_view("smhd").find(word.back());  // The last field's unit.
  bool const named = unit != std::string_view::npos;
  auto fields = split(std::string_view(word).substr(0, word.size() - (named ? 1 : 0)), "-:");
  std::size_t const days_end = word.find('-');
  bool const has_days = days_end != std::string::npos;
  if (fields.size() > (named ? 1 : has_days ? 4 : 3)) return std::nullopt;
  if (has_days && (days_end != fields[0].size() || days_end != word.rfind('-')))
    return std::nullopt;
  if (!named) unit = has_days ? 4 - fields.size() : 0;
  double seconds = 0;
  for (; !fields.empty(); fields.pop_back()) {
    auto const count = parse_number(trim(fields.back()));
    if (!count || !std::isfinite(*count)) return std::nullopt;
    seconds += *count * unit_seconds.at(unit++);
  }
  return seconds;
}

std::string format_duration(double seconds) {
  long long const whole = std::llround(seconds);
  if (whole < 100) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace yoke::io
