#pragma once

#include <cstdint>

// Where each use of an episode's random numbers starts, in blocks. The task's own start at 0, so
// that no variation changes the terrain.
namespace yoke::physics::luck {

constexpr std::uint32_t build = 1U << 28U;
constexpr std::uint32_t disturbance = 1U << 29U;
constexpr std::uint32_t noise = 1U << 30U;

}  // namespace yoke::physics::luck
