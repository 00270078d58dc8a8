#pragma once

#include "io/image.hpp"

// From a picture that is given as edges to the pixels that vote. It runs with the decoding.
namespace yoke::hough {

enum class Ink { automatic, nonzero, dark, light };

// Whether it is a program's own output: at least half is exactly 0, and compression added nothing.
bool is_edge_map(io::Image const& image);

// 255 where a pixel stands out from the paper around it by more than noise does, and 0 elsewhere.
io::Image find_ink(io::Image const& grey, Ink ink);

// The middles of the strokes that are up to `widest` pixels wide, and the outlines of wider ones.
std::vector<std::uint8_t> thinned(io::Image const& ink, int widest);

}  // namespace yoke::hough
