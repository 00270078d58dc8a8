#pragma once

#include <memory>

#include "yoke/core/kokkos.hpp"

namespace yoke::transfer {

// A CUDA stream: a queue of device work that runs concurrently with other streams. Under OpenMP,
// work runs when it is issued.
class Stream {
 public:
  Stream();  // Kokkos must be initialised. Throws if the device cannot create a stream.

  // Returns the execution space instance that queues work on this stream.
  [[nodiscard]] Exec const& exec() const { return exec_; }

  // Returns whether all queued work has finished, without waiting. Throws if the device has failed.
  [[nodiscard]] bool idle() const;

 private:
  std::shared_ptr<void> handle_;  // Declared first: it must outlive exec_.
  Exec exec_;
};

// Throws if the device refused a launch from this thread, which Kokkos does not check.
void check_launches();

}  // namespace yoke::transfer
