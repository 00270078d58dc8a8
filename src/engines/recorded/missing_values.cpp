#include "missing_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace yoke::engines {
namespace {

bool is_usual_code(float value) {
  // Of Campbell and HOBO loggers, the DS18B20 thermometer, and 16-bit registers.
  constexpr std::array<float, 9> known = {-6999, 6999,  7999,   -7999, -888.88F,
                                          -127,  32767, -32768, 65535};
  constexpr float overflow = 2e9;  // From 32-bit registers up to the fill values of netCDF.
  if (std::count(known.begin(), known.end(), value) > 0 || std::abs(value) >= overflow) return true;
  bool const all_nines = fmt::format("{}", value).find_first_not_of("-.9") == std::string::npos;
  return all_nines && (value <= -99 || value >= 999);
}

}  // namespace

std::vector<float> missing_value_codes(std::vector<float> values) {
  constexpr int most_at_an_end = 4;  // Distinct values.
  constexpr double absurd = 50;      // Times the range of the other values.
  constexpr int fewest_levels = 10;  // Among those. With fewer, a rare one may be a setting.
  values.erase(std::remove_if(values.begin(), values.end(), [](float x) { return std::isnan(x); }),
               values.end());
  std::sort(values.begin(), values.end());
  std::vector<float> levels;
  std::unique_copy(values.begin(), values.end(), std::back_inserter(levels));
  int const count = static_cast<int>(levels.size());

  // Whether the `ends` outermost levels on one side stand apart from a core of this range.
  auto const stand_apart = [&](int first, int ends, double gap, double range, int core) {
    auto const begin = levels.begin() + first;
    if (ends == 0) return true;
    // A column of 0 and 65535 alone is a switch.
    if (std::all_of(begin, begin + ends, is_usual_code))
      return gap > range && (core > 1 || *begin < 0);
    auto const cells = std::upper_bound(values.begin(), values.end(), begin[ends - 1]) -
                       std::lower_bound(values.begin(), values.end(), *begin);
    return core >= fewest_levels && gap > absurd * range &&
           100 * static_cast<std::size_t>(cells) <= std::max<std::size_t>(values.size(), 100);
  };
  std::vector<float> codes;
  for (int low = 0; low <= most_at_an_end; ++low) {
    for (int high = 0; high <= most_at_an_end && low + high < count; ++high) {
      double const least = levels[low];
      double const most = levels[count - 1 - high];
      int const core = count - low - high;
      if (low + high <= static_cast<int>(codes.size()) ||
          !stand_apart(0, low, least - levels[std::max(low - 1, 0)], most - least, core) ||
          !stand_apart(count - high, high, levels[count - std::max(high, 1)] - most, most - least,
                       core))
        continue;
      codes.assign(levels.begin(), levels.begin() + low);
      codes.insert(codes.end(), levels.end() - high, levels.end());
    }
  }
  return codes;
}

}  // namespace yoke::engines
