#pragma once

#include <array>

namespace yoke::neural {

// Kernels access mapped host memory directly. The other two are copied to the device and back.
enum class Transfer { mapped, pinned, pageable };
constexpr std::array<char const*, 3> transfer_names = {"mapped", "pinned", "pageable"};

enum class Launch { step, graph, persistent };
constexpr std::array<char const*, 3> launch_names = {"step", "graph", "persistent"};

// How observations reach a GPU, and how its actions return to the host.
struct Route {
  Transfer transfer = Transfer::mapped;
  Launch launch = Launch::step;

  // False for a persistent kernel without mapped memory, since it cannot tell when a copy arrives.
  [[nodiscard]] bool possible() const {
    return launch != Launch::persistent || transfer == Transfer::mapped;
  }
};

}  // namespace yoke::neural
