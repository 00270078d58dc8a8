#pragma once

#include <cstring>
#include <vector>

#include "yoke/io/hdf5.hpp"

namespace yoke::life {

// Between records and the numbers that they consist of.
template <class To, class From>
std::vector<To> recast(From const* values, std::size_t count) {
  std::vector<To> result(count * sizeof(From) / sizeof(To));
  if (!result.empty()) std::memcpy(result.data(), values, result.size() * sizeof(To));
  return result;
}

template <class To, class From>
std::vector<To> recast(std::vector<From> const& values) {
  return recast<To>(values.data(), values.size());
}

template <class T>
void write_values(io::Hdf5Writer& file, std::string const& name, std::vector<T> const& values) {
  file.write({name, {{"value", values.size()}}}, values);
}

}  // namespace yoke::life
