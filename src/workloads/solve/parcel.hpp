#pragma once

#include <algorithm>

#include "control.hpp"
#include "yoke/transfer/device.hpp"
#include "yoke/workloads/solve.hpp"

namespace yoke::solve {

// What a slot of the ring carries: the Control after some iterations, and then their frames.
struct ParcelShape {
  static constexpr std::size_t header_bytes = 1024;
  static_assert(sizeof(Control) <= header_bytes);

  ParcelShape(System const& system, Settings const& settings)
      : frame_bytes(settings.saving.frame_bytes(system)) {
    if (!settings.overlap) return;
    // Some milliseconds of work, and transfers long enough to reach the bus's speed.
    std::int64_t const entries = transfer::device_shares_host_memory() ? 1 << 23 : 1 << 27;
    constexpr std::size_t transfer_bytes = 4 << 20;
    iterations = static_cast<int>(std::clamp<std::int64_t>(
        entries / (system.entries() + system.rows()), 1, Control::log_size));
    if (frame_bytes > 0)
      frames =
          static_cast<int>(std::clamp<std::size_t>(transfer_bytes / frame_bytes, 1, iterations));
  }

  [[nodiscard]] std::size_t bytes(int with_frames) const {
    return header_bytes + with_frames * frame_bytes;
  }

  std::size_t frame_bytes;
  int iterations = 1;  // Both at most.
  int frames = 1;
};

}  // namespace yoke::solve
