#pragma once

#include "io/image.hpp"

// Chooses the pixels that vote when hough.edges is "given". This runs on the decoding threads.
namespace yoke::hough {

enum class Ink { automatic, nonzero, dark, light };

// Whether the image looks like a computed edge map: lossless, and at least half exactly 0.
bool is_edge_map(io::Image const& image);

// Returns 255 where a pixel differs from the local background by more than the noise, and else 0.
io::Image find_ink(io::Image const& grey, Ink ink);

// Returns the centre lines of strokes up to `widest` pixels wide, and the outlines of wider ones.
std::vector<std::uint8_t> thinned(io::Image const& ink, int widest);

}  // namespace yoke::hough
