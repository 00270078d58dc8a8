#pragma once

#include <filesystem>

namespace yoke::transfer {

// Like free_node_bytes(), but reads /proc and /sys under `root`, so that tests can fake them.
double free_node_bytes(std::filesystem::path const& root);

}  // namespace yoke::transfer
