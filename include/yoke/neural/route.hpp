#pragma once

#include <array>

namespace yoke::neural {

// Kernels reach mapped memory themselves. The other two are copied, there and back.
enum class Transfer { mapped, pinned, pageable };
constexpr std::array<char const*, 3> transfer_names = {"mapped", "pinned", "pageable"};

enum class Launch { step, graph, persistent };
constexpr std::array<char const*, 3> launch_names = {"step", "graph", "persistent"};

// How requests reach a GPU, and its answers the host.
struct Route {
  Transfer transfer = Transfer::mapped;
  Launch launch = Launch::step;

  // Nothing would tell a persistent kernel that a copy has arrived.
  [[nodiscard]] bool possible() const {
    return launch != Launch::persistent || transfer == Transfer::mapped;
  }
};

}  // namespace yoke::neural
