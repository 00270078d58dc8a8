#pragma once

#include <filesystem>

namespace yoke::transfer {

// free_node_bytes(), by the /proc and /sys under this root.
double free_node_bytes(std::filesystem::path const& root);

}  // namespace yoke::transfer
