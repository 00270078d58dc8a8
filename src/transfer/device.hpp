#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "occupancy.hpp"

// Queries about the machine. Under OpenMP the device is the host.
namespace yoke::transfer {

// Returns the reason if initialising Kokkos would abort because no device suits the build.
std::optional<std::string> missing_device();

std::string device_name();
std::string host_name();

// Returns the number of the GPU's multiprocessors, or of the host's threads.
int multiprocessors();

// On the host, a multiprocessor is a thread, which runs one team of one thread.
MultiprocessorLimits multiprocessor_limits();

// Bytes that this process could still allocate. The host's figure respects control groups and
// resource limits.
double free_device_bytes();
double free_host_bytes();
double free_node_bytes();  // Shared by all of the job's processes on this node.

// Returns an ID that is equal in processes that use the same GPU, whatever its device number.
std::string device_identity();

bool device_shares_host_memory();

// Like free_node_bytes(), but reads /proc and /sys under `root`, so that tests can fake them.
double free_node_bytes(std::filesystem::path const& root);

}  // namespace yoke::transfer
