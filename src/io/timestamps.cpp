#include "timestamps.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "csv.hpp"
#include "text.hpp"

namespace yoke::io {
namespace {

double midnight(int year, int month, int day) {
  if (month < 1 || month > 12 || day < 1 || day > 31) return NAN;
  std::tm date = {};
  date.tm_year = year >= 100 ? year - 1900 : year < 69 ? year + 100 : year;  // POSIX's rule for %y.
  date.tm_mon = month - 1;
  date.tm_mday = day;
  return static_cast<double>(timegm(&date));
}

// These move `text` past what they have read.

bool read_numeric_date(char const*& text, Timestamp& stamp) {
  std::array<int, 3> part = {};
  int length = 0;
  if (std::isdigit(static_cast<unsigned char>(*text)) == 0 ||
      std::sscanf(text, "%4d%*1[-/.]%2d%*1[-/.]%4d%n", &part[0], &part[1], &part[2], &length) != 3)
    return false;
  text += length;
  stamp.seconds = {midnight(part[2], part[0], part[1]), midnight(part[2], part[1], part[0]),
                   midnight(part[0], part[1], part[2])};
  return true;
}

template <class Formats>
bool read_by_format(char const*& text, Formats const& formats, Timestamp& stamp) {
  for (char const* const format : formats) {
    std::tm date = {};
    char const* const end = strptime(text, format, &date);
    if (end == nullptr || std::strchr(" ,TZ.+-", *end) == nullptr) continue;
    text = end;
    stamp.has_time = std::strstr(format, "%H") != nullptr;
    stamp.seconds.fill(static_cast<double>(timegm(&date)));
    return true;
  }
  return false;
}

// Parses a time of day into seconds, with any AM, PM or UTC offset. A zone's name is ignored, since
// it changes no interval.
std::optional<double> read_time(char const* text) {
  int hours = 0;
  int minutes = 0;
  int length = 0;
  if (std::sscanf(text, "%6d:%2d%n", &hours, &minutes, &length) != 2) return {};
  std::string_view rest = text + length;
  double seconds = 0;
  if (rest.substr(0, 1) == ":") {
    std::string_view const digits = rest.substr(1, rest.find_first_not_of("0123456789.,", 1) - 1);
    auto const number = parse_cell(std::string(digits));
    if (!number) return {};
    seconds = *number;
    rest.remove_prefix(1 + digits.size());
  }
  std::string const suffix = lower_case(trim(rest));
  if (suffix.rfind("am", 0) == 0 || suffix.rfind("a.m", 0) == 0) hours %= 12;
  if (suffix.rfind("pm", 0) == 0 || suffix.rfind("p.m", 0) == 0) hours = hours % 12 + 12;
  std::tm zone = {};
  if (std::size_t const sign = suffix.find_first_of("+-"); sign != std::string::npos)
    strptime(&suffix[sign], "%z", &zone);
  return 3600.0 * hours + 60.0 * minutes + seconds - static_cast<double>(zone.tm_gmtoff);
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string const& text, bool compact) {
  constexpr std::array worded = {"%d-%b-%y", "%d-%b-%Y",     "%d %b %Y",
                                 "%d/%b/%Y", "%b %d, %Y",    "%b %d %Y",
                                 "%Y-%b-%d", "%a, %d %b %Y", "%a %b %d %H:%M:%S %Y"};
  std::array const packed = {text.size() == 8    ? "%Y%m%d"
                             : text.size() == 12 ? "%Y%m%d%H%M"
                             : text.size() == 14 ? "%Y%m%d%H%M%S"
                                                 : "%Y%m%dT%H%M%S"};
  bool const has_century = text.rfind("19", 0) == 0 || text.rfind("20", 0) == 0;
  Timestamp stamp;
  char const* rest = text.c_str();
  stamp.has_date = read_numeric_date(rest, stamp) || read_by_format(rest, worded, stamp) ||
                   (compact && has_century && read_by_format(rest, packed, stamp));
  if (stamp.has_date) rest += std::strspn(rest, " ,T_");
  if (!stamp.has_time && (*rest != 0 || !stamp.has_date)) {
    auto const time = read_time(rest);
    if (!time) return {};
    stamp.has_time = true;
    for (double& seconds : stamp.seconds) seconds += *time;
  }
  if (std::all_of(stamp.seconds.begin(), stamp.seconds.end(),
                  [](double seconds) { return std::isnan(seconds); }))
    return {};
  return stamp;
}

}  // namespace yoke::io
