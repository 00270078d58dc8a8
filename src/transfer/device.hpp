#pragma once

#include <optional>
#include <string>

#include "occupancy.hpp"

// What the machine offers. Under OpenMP the device is the host.
namespace yoke::transfer {

// The reason, where starting Kokkos would abort for want of a device that suits the build.
std::optional<std::string> missing_device();

std::string device_name();
std::string host_name();

// Those of the GPU, or the host's threads.
int multiprocessors();

// A host thread runs one team of one.
MultiprocessorLimits multiprocessor_limits();

// Bytes that this process could still allocate. The host's figure respects control groups and
// resource limits.
double free_device_bytes();
double free_host_bytes();
double free_node_bytes();  // For all of a job's processes there.

// Equal in processes that use the same GPU, whatever number each knows it by.
std::string device_identity();

bool device_shares_host_memory();

}  // namespace yoke::transfer
