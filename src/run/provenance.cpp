#include "communicator.hpp"
#include "core/runtime.hpp"
#include "job.hpp"
#include "transfer/device.hpp"

namespace yoke::run {

std::vector<std::pair<std::string, std::string>> provenance() {
  char const* const commit =
#include "commit.inc"
      ;
  auto const missing = transfer::missing_device();
  return {{"version", YOKE_VERSION},
          {"commit", commit},
          {"compiler", YOKE_COMPILER},
          {"flags", YOKE_FLAGS},
          {"kokkos", kokkos_version()},
          {"mpi", mpi_version()},
          {"device", missing ? "none; " + *missing : transfer::device_name()},
          {"host", transfer::host_name()}};
}

}  // namespace yoke::run
