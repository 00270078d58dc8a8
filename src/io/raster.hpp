#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "image.hpp"

// Images as the libraries decode them, before their conversion to upright 8-bit grey.
namespace yoke::io {

// A decoding error. The final message is the file's name followed by `complaint`.
struct BadImage {
  std::string complaint;

  static BadImage truncated() { return {"is truncated: it ends before its pixels do"}; }
  static BadImage damaged(std::string const& cause) { return {"is damaged: " + cause}; }
};

struct Raster {
  // Allocates nothing. Throws BadImage for a size past the limits.
  Raster(std::int64_t columns, std::int64_t rows, int samples, int bytes);

  [[nodiscard]] std::size_t pixels() const { return std::size_t{1} * width * height; }
  [[nodiscard]] std::size_t row_bytes() const {
    return std::size_t{1} * width * channels * sample_bytes;
  }
  void allocate() { data.resize(row_bytes() * height); }

  [[nodiscard]] unsigned sample(std::size_t i) const {
    if (sample_bytes == 1) return data[i];
    std::uint16_t value = 0;
    std::memcpy(&value, &data[2 * i], 2);
    return value;
  }
  void set_sample(std::size_t i, std::uint16_t value) {
    if (sample_bytes == 1) {
      data[i] = value;
    } else {
      std::memcpy(&data[2 * i], &value, 2);
    }
  }

  int width = 0;
  int height = 0;
  int channels = 1;  // Grey or RGB, and then perhaps alpha.
  int sample_bytes = 1;
  unsigned white = 255;  // Also the opaque alpha. At 65535 the data often use fewer bits.
  bool premultiplied = false;
  int orientation = 1;  // As TIFF and EXIF number them.
  bool lossy = false;
  bool more_pages = false;
  std::vector<std::uint8_t> data;
};

// Each decoder takes a whole file's bytes, decodes its header or all of it, and throws BadImage.
enum class Extent { header, pixels };
Raster decode_png(std::string_view file, Extent extent);
Raster decode_jpeg(std::string_view file, Extent extent);
Raster decode_tiff(std::string_view file, Extent extent);
Raster decode_bmp(std::string_view file, Extent extent);
Raster decode_pnm(std::string_view file, Extent extent);

// Returns the orientation from a block that starts with "Exif", or 1 if it has none.
int exif_orientation(std::string_view block);

Image displayed(Raster const& raster, Tone tone);

}  // namespace yoke::io
