#pragma once

#include "config.hpp"

namespace yoke::hough {

// A file, decoded and ready for the device.
struct Picture {
  io::Image image;                    // Grey; where the edges are given, 0 or 255.
  std::vector<std::uint8_t> strokes;  // The thinned ink, if the given edges are a drawing.
};

// Throws InputError.
Picture read_picture(Config const& config, io::Path const& path);

}  // namespace yoke::hough
