#pragma once

#include <cstring>
#include <vector>

namespace yoke::life {

// Copies bytes between an array of structs and an array of the numbers that they consist of.
template <class To, class From>
std::vector<To> recast(From const* values, std::size_t count) {
  std::vector<To> result(count * sizeof(From) / sizeof(To));
  if (!result.empty())
    std::memcpy(static_cast<void*>(result.data()), values, result.size() * sizeof(To));
  return result;
}

template <class To, class From>
std::vector<To> recast(std::vector<From> const& values) {
  return recast<To>(values.data(), values.size());
}

}  // namespace yoke::life
