#pragma once

#include <array>
#include <optional>
#include <string>

namespace yoke::io {

// A date, a time of day or both, as loggers and spreadsheets write them.
struct Timestamp {
  bool has_date = false, has_time = false;

  // Seconds since 1970, or since midnight. 01/02/03 is read month first, day first and year first,
  // as only a whole column can tell which is meant. An order that gives no valid date has NaN.
  static constexpr int orders = 3;
  std::array<double, orders> seconds = {};
};

// With `compact`, forms without separators, such as 20250301120000, are accepted too.
std::optional<Timestamp> parse_timestamp(std::string const& text, bool compact);

}  // namespace yoke::io
