#pragma once

#include <string>

#include "yoke/io/files.hpp"

namespace yoke::run {

struct Comparison {
  bool agree = false;
  std::string text;  // The verdict, where the runs first differ, and their speeds.
};

// Compares the digests and histories of two finished runs.
Comparison compare(io::Path const& first, io::Path const& second);

}  // namespace yoke::run
