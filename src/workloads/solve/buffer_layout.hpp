#pragma once

#include <algorithm>

#include "control.hpp"
#include "transfer/device.hpp"
#include "yoke/workloads/solve.hpp"

namespace yoke::solve {

// What a slot of the ring carries: the Control after some iterations, and then their frames.
struct BufferLayout {
  static constexpr std::size_t header_bytes = 4096;
  static_assert(sizeof(Control) <= header_bytes);

  BufferLayout(System const& system, Settings const& settings)
      : frame_bytes(settings.saving.frame_bytes(system)) {
    if (!settings.overlap) return;
    bool const on_host = transfer::device_shares_host_memory();
    auto const iterations_over = [&](std::int64_t entries) {
      return static_cast<int>(std::clamp<std::int64_t>(entries / (system.entries() + system.rows()),
                                                       1, Control::log_size));
    };
    // Some milliseconds of work, or as much as a frame takes to write. A parcel with no frame takes
    // a slot too, so with shorter ones the ring would fill behind a single write.
    std::int64_t const entries_a_byte = on_host ? 8 : 256;
    int const over_a_write =
        iterations_over(entries_a_byte * static_cast<std::int64_t>(frame_bytes));
    iterations = std::max(iterations_over(on_host ? 1 << 23 : 1 << 27),
                          std::min(over_a_write, settings.saving.every));
    constexpr std::size_t transfer_bytes = 4 << 20;  // Enough to reach the bus's speed.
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
