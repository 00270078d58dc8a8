#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace yoke {

// A 64-bit hash that takes eight bytes at a step. It detects accidents, not forgeries.
class Digest {
 public:
  // Hashes the bytes of the values. The result depends on the order of the calls.
  template <class T>
  void add(T const* values, std::size_t count) {
    static_assert(std::is_arithmetic_v<T>, "padding bytes would make the hash vary");
    add_bytes(values, count * sizeof(T));
  }

  template <class T>
  void add(std::vector<T> const& values) {
    add(values.data(), values.size());
  }

  // The hash so far, as a number and as 16 hexadecimal digits.
  [[nodiscard]] std::uint64_t value() const { return state_; }
  [[nodiscard]] std::string hex() const;

 private:
  void add_bytes(void const* bytes, std::size_t count);

  std::uint64_t state_ = 0xcbf29ce484222325U;
};

}  // namespace yoke
