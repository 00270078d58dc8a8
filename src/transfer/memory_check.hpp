#pragma once

#include <fmt/format.h>

#include <stdexcept>

#include "device.hpp"

// Linux grants more memory than it has, and kills the process that then uses it. So a large request
// is checked first. These throw std::invalid_argument.
namespace yoke::transfer {

inline void require_bytes(double needed, double (*free_bytes)(), char const* place,
                          std::string const& what) {
  constexpr double trifle = 64e6;  // Asking the system takes longer than many a small call.
  if (needed < trifle) return;
  double const free = free_bytes();
  if (needed <= free) return;
  throw std::invalid_argument(
      fmt::format("{} would need {:.3g} GB of memory on the {}, where {:.3g} GB is free", what,
                  needed / 1e9, place, free / 1e9));
}

inline void require_host_bytes(double needed, std::string const& what) {
  require_bytes(needed, free_host_bytes, "host", what);
}

inline void require_device_bytes(double needed, std::string const& what) {
  require_bytes(needed, free_device_bytes, device_shares_host_memory() ? "host" : "device", what);
}

}  // namespace yoke::transfer
