#include "yoke/core/digest.hpp"

#include <fmt/core.h>

namespace yoke {

void Digest::add_bytes(void const* bytes, std::size_t count) {
  auto const* const first = static_cast<unsigned char const*>(bytes);
  std::uint64_t state = state_;
  for (std::size_t i = 0; i < count; ++i) state = (state ^ first[i]) * 0x100000001b3U;
  state_ = state;
}

std::string Digest::hex() const { return fmt::format("{:016x}", state_); }

}  // namespace yoke
