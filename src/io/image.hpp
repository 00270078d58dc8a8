#pragma once

#include <cstdint>
#include <vector>

#include "yoke/io/files.hpp"

// Reads PNG, JPEG, TIFF, BMP and binary PGM or PPM as a viewer shows them: upright, composited on a
// background, and scaled to the data's white level. Every error is an InputError naming the file.
namespace yoke::io {

struct ImageSize {
  static constexpr int max_side = 32'768;
  static constexpr double max_bytes = 1 << 30;  // The limit on the decoded size of all channels.

  int width = 0;
  int height = 0;
  double bytes = 0;
  bool more_pages = false;  // Only the first page is read.
};

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  // Row after row, from the top.
  bool lossy = false;                // Compression has added noise.
};

enum class Tone {
  grey,          // OpenCV's luma, in 8 bits.
  only_black_0,  // The same, but only pure black becomes 0.
  mask,          // 255 where a pixel is neither black nor transparent.
};

// Reads only the header. Throws if the file is no image or exceeds the limits.
ImageSize inspect_image(Path const& path);

// Also throws if the image is damaged or truncated.
Image read_image(Path const& path, Tone tone);

// A folder's entries, sorted by name. Images are recognised by their extensions.
struct ImageFolder {
  std::vector<Path> images, skipped;
};
ImageFolder list_images(Path const& folder);

std::vector<std::uint8_t> encode_jpeg(Image const& image);

}  // namespace yoke::io
