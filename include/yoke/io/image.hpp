#pragma once

#include <cstdint>
#include <vector>

#include "yoke/io/files.hpp"

// PNG, JPEG, BMP and binary PGM or PPM. Every complaint is an InputError that names the file.
namespace yoke::io {

struct ImageSize {
  static constexpr int max_side = 32'768;
  static constexpr double max_bytes = 1 << 30;  // Of all channels, decoded.

  int width = 0;
  int height = 0;
  double bytes = 0;
};

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  // Row after row, from the top.
};

// Grey is OpenCV's luma, in 8 bits. A mask is 255 where any colour is not 0. Neither sees alpha.
enum class Tone { grey, mask };

// Refuses, without decoding it, a file that is no image, is cut short, or is past the limits.
ImageSize inspect_image(Path const& path);

Image read_image(Path const& path, Tone tone);

// The images in a folder, by their endings, in the order of their names.
std::vector<Path> images_in(Path const& folder);

std::vector<std::uint8_t> encode_jpeg(Image const& image);

}  // namespace yoke::io
