#pragma once

#include <functional>

#include "yoke/transfer/stream.hpp"

namespace yoke::transfer {

// With `overlap`, a kernel may start before the previous one ends (programmatic dependent launch),
// if the GPU can. Each must then call await_previous_kernel() before touching what another writes.
enum class Kernels { in_turn, overlap };

// A CUDA graph: kernels that are recorded once, with their arguments, and then launched together.
class Graph {
 public:
  // `queue` may only launch kernels on the stream, with by_argument() policies; with `in_turn` it
  // may also copy on the stream. Whatever it refers to must outlive the graph.
  Graph(Stream const& stream, std::function<void()> const& queue, Kernels kernels);

  void launch() const { launch_(); }

 private:
  std::function<void()> launch_;
};

}  // namespace yoke::transfer
