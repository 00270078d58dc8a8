#include "occupancy.hpp"

#include <fmt/format.h>

namespace yoke::transfer {

std::optional<std::string> card_mismatch(std::string const& name, int capability,
                                         int compiled_for) {
  auto const dotted = [](int number) { return fmt::format("{}.{}", number / 10, number % 10); };
  if (capability < oldest_capability) {
    return fmt::format("the {} has compute capability {}, and yoke needs {}. Use the openmp build",
                       name, dotted(capability), dotted(oldest_capability));
  }
  if (capability >= compiled_for) return std::nullopt;
  return fmt::format(
      "the {} has compute capability {}, and this yoke was built for {}. Build it on a Kokkos "
      "whose Kokkos_ARCH option ends in {}",
      name, dotted(capability), dotted(compiled_for), capability);
}

}  // namespace yoke::transfer
