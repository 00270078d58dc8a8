#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace yoke::io {

// What stb does not say: it gives no size for an image that is too large, and it fills in the rest
// of a truncated one without a word.
struct ImageHeader {
  std::int64_t width = 0;
  std::int64_t height = 0;
  int pixel_bytes = 1;  // Decoded.
  bool whole = false;
  std::optional<std::size_t> raw_samples = {};  // Where they start, in a PGM or PPM.
};

// None if the file is of no known kind.
std::optional<ImageHeader> read_image_header(std::string_view file);

}  // namespace yoke::io
