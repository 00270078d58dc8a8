#pragma once

#include <optional>
#include <string>

// What the machine offers. Under OpenMP the device is the host.
namespace yoke::transfer {

// The driver's reason, where starting Kokkos would abort for want of a device.
std::optional<std::string> missing_device();

std::string device_name();
std::string host_name();

// Those of the GPU, or the host's threads.
int multiprocessors();

// Bytes that this process could still allocate. The host's figure respects control groups and
// resource limits.
double free_device_bytes();
double free_host_bytes();
double free_node_bytes();  // For all of a job's processes there.

// On this node. Kokkos deals them to the ranks in turn.
int device_count();

bool device_shares_host_memory();

}  // namespace yoke::transfer
