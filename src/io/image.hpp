#pragma once

#include <cstdint>
#include <vector>

#include "yoke/io/files.hpp"

// PNG, JPEG, TIFF, BMP and binary PGM or PPM, as a viewer shows them: upright, over a backdrop,
// and with white where the data have it. Every complaint is an InputError that names the file.
namespace yoke::io {

struct ImageSize {
  static constexpr int max_side = 32'768;
  static constexpr double max_bytes = 1 << 30;  // Of all channels, decoded.

  int width = 0;
  int height = 0;
  double bytes = 0;
  bool more_pages = false;  // Only the first is read.
};

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  // Row after row, from the top.
  bool lossy = false;                // Compression has added noise.
};

enum class Tone {
  grey,          // OpenCV's luma, in 8 bits.
  only_black_0,  // The same, but the faintest colour is at least 1.
  mask,          // 255 where a pixel is neither black nor transparent.
};

// Refuses, without decoding it, a file that is no image or is past the limits.
ImageSize inspect_image(Path const& path);

// Also refuses one that is damaged or cut short.
Image read_image(Path const& path, Tone tone);

// A folder's entries, in the order of their names. An image is known by its ending.
struct ImageFolder {
  std::vector<Path> images, skipped;
};
ImageFolder list_images(Path const& folder);

std::vector<std::uint8_t> encode_jpeg(Image const& image);

}  // namespace yoke::io
