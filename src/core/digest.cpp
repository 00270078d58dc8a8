#include "yoke/core/digest.hpp"

#include <fmt/format.h>

#include <cstring>

namespace yoke {

void Digest::add_bytes(void const* bytes, std::size_t count) {
  auto const* const first = static_cast<unsigned char const*>(bytes);
  std::uint64_t state = state_;
  auto const mix = [&](std::uint64_t word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    state ^= state >> 32U;
  };
  std::size_t i = 0;
  for (std::uint64_t word = 0; i + sizeof word <= count; i += sizeof word) {
    std::memcpy(&word, first + i, sizeof word);
    mix(word);
  }
  for (; i < count; ++i) mix(first[i]);
  state_ = state;
}

std::string Digest::hex() const { return fmt::format("{:016x}", state_); }

}  // namespace yoke
