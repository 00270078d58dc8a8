#pragma once

#include <memory>

#include "yoke/core/kokkos.hpp"

namespace yoke::transfer {

// A queue of device work that runs beside other streams. Under OpenMP, work runs when it is issued.
class Stream {
 public:
  Stream();

  [[nodiscard]] Exec const& exec() const { return exec_; }

  // Whether all work so far has finished. Throws if the device has failed. Does not wait.
  [[nodiscard]] bool idle() const;

 private:
  std::shared_ptr<void> handle_;  // Declared first: it must outlive exec_.
  Exec exec_;
};

// Throws if the device refused a launch from this thread, which Kokkos does not check.
void check_launches();

}  // namespace yoke::transfer
