#pragma once

#include <functional>

#include "yoke/transfer/stream.hpp"

namespace yoke::transfer {

// With `overlap`, a kernel may start before the last has ended, where the GPU can do that. Each
// must then call await_previous_kernel() before it touches what another writes.
enum class Kernels { in_turn, overlap };

// Kernels that are recorded once, with their arguments, and then launched as one.
class Graph {
 public:
  // `queue` must only launch kernels on the stream, by_argument(), or copy on it if they run in
  // turn. What it refers to must outlive this.
  Graph(Stream const& stream, std::function<void()> const& queue, Kernels kernels);

  void launch() const { launch_(); }

 private:
  std::function<void()> launch_;
};

}  // namespace yoke::transfer
