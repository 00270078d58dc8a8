#include "headings.hpp"

#include <algorithm>
#include <cctype>

#include "text.hpp"

namespace yoke::io {
namespace {

struct Heading {
  std::string whole, stem, unit;
};

// JSON holds only UTF-8, so a policy has this character where a heading had another encoding.
constexpr std::string_view lost_letter = "\uFFFD";

std::string with_letters_lost(std::string_view text) {
  std::string plain;
  for (unsigned char const c : text) {
    if (c < 0x80 || plain.empty() || plain.back() != '?') plain += c < 0x80 ? char(c) : '?';
  }
  return plain;
}

std::size_t unit_start(std::string_view text) {
  std::size_t start = text.find_first_of("([");
  while (start != std::string_view::npos) {
    std::size_t const end = text.find_first_not_of("0123456789,", start + 1);
    bool const is_index = start > 0 && text[start - 1] != ' ' && end > start + 1 &&
                          end == text.find_first_of(")]", start);
    if (start > 0 && !is_index) break;
    start = text.find_first_of("([", start + 1);
  }
  return std::min({start, text.find(", "), text.size()});
}

Heading parse(std::string_view given) {
  Heading heading;
  heading.whole = lower_case(trim(given, " #"));
  std::string_view const text = heading.whole;
  std::size_t const start = unit_start(text);
  heading.stem = trim(text.substr(0, start));
  // A HOBO logger's serial numbers follow the unit.
  std::string_view const rest = text.substr(start);
  for (unsigned char const c : rest.substr(0, rest.find("(lgr s/n"))) {
    if (std::isalnum(c) != 0 || c == '%') heading.unit += char(c);
  }
  return heading;
}

}  // namespace

std::vector<std::size_t> find_heading(std::vector<std::string> const& headings,
                                      std::string_view name) {
  bool const lossy = name.find(lost_letter) != std::string_view::npos;
  auto const read = [&](std::string_view text) {
    return lossy ? parse(with_letters_lost(text)) : parse(text);
  };
  Heading const wanted = read(name);
  std::vector<std::size_t> same;
  std::vector<std::size_t> alike;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    auto const [whole, stem, unit] = read(headings[i]);
    if (whole == wanted.whole) same.push_back(i);
    if (stem == wanted.stem && (unit.empty() || wanted.unit.empty() || unit == wanted.unit))
      alike.push_back(i);
  }
  return same.empty() ? alike : same;
}

std::string heading_stem(std::string_view heading) { return parse(heading).stem; }

}  // namespace yoke::io
