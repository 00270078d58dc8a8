#pragma once

#include <vector>

#include "yoke/io/files.hpp"

namespace yoke::run {

// Prints whether two finished runs agree in digest and history, where they first differ, and their
// speeds. Returns whether they agree.
bool compare(io::Path const& first, io::Path const& second);

// Writes a page that overlays the runs' histories, and prints the keys that differ. The runs need
// not have finished.
void write_comparison(std::vector<io::Path> const& folders, io::Path const& page);

}  // namespace yoke::run
