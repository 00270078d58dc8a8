#pragma once

#include <functional>

#include "canvas.hpp"

namespace yoke::io {

struct GifFrame {
  std::vector<std::uint8_t> pixels;  // Rows from the top, of indices into the palette.
  int centiseconds;
};

// Returns a GIF file that plays frame(0) to frame(frames - 1) in a loop. The palette has 256
// colours.
std::string encode_gif(int width, int height, std::vector<Rgb> const& palette, std::size_t frames,
                       std::function<GifFrame(std::size_t)> const& frame);

}  // namespace yoke::io
