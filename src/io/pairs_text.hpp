#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <string>
#include <vector>

namespace yoke::io {

// Returns the pairs as TOML. A long list has one on each line, since a deck's lines are limited.
inline std::string pairs_text(std::vector<std::array<double, 2>> const& pairs) {
  std::vector<std::string> items;
  items.reserve(pairs.size());
  for (auto const& [x, y] : pairs) items.push_back(fmt::format("[{}, {}]", x, y));
  return items.size() <= 8 ? fmt::format("[{}]", fmt::join(items, ", "))
                           : fmt::format("[\n  {}\n]", fmt::join(items, ",\n  "));
}

}  // namespace yoke::io
