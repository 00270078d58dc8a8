#include "image_header.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

namespace yoke::io {
namespace {

// Bytes past the end read as 0.
std::int64_t number_at(std::string_view file, std::size_t first, int bytes,
                       bool big_endian = true) {
  std::int64_t value = 0;
  for (int i = 0; i < bytes; ++i) {
    std::size_t const at = first + (big_endian ? i : bytes - 1 - i);
    value = value << 8 | (at < file.size() ? static_cast<unsigned char>(file[at]) : 0);
  }
  return value;
}

ImageHeader png_header(std::string_view file) {
  constexpr std::array<int, 8> channels = {1, 1, 3, 3, 2, 1, 4, 1};  // By colour type.
  ImageHeader header{number_at(file, 16, 4), number_at(file, 20, 4),
                     channels[number_at(file, 25, 1) % 8] * (number_at(file, 24, 1) == 16 ? 2 : 1)};
  for (std::size_t chunk = 8; chunk + 12 <= file.size(); chunk += 12 + number_at(file, chunk, 4)) {
    header.whole |= file.substr(chunk + 4, 4) == "IEND";
  }
  return header;
}

// Segments are skipped by their lengths, since one may hold a thumbnail with an end of its own.
ImageHeader jpeg_header(std::string_view file) {
  ImageHeader header;
  for (std::size_t at = 2; (at = file.find('\xff', at)) != std::string_view::npos;) {
    std::int64_t const marker = number_at(file, ++at, 1);
    if (marker == 0xff) continue;
    if (marker == 0xda) {
      header.whole = file.find("\xff\xd9", at) != std::string_view::npos;
      break;
    }
    if (marker >= 0xc0 && marker <= 0xc3) {
      header = {number_at(file, at + 6, 2), number_at(file, at + 4, 2),
                static_cast<int>(number_at(file, at + 8, 1))};
    }
    at += 1 + number_at(file, at + 1, 2);
  }
  return header;
}

ImageHeader bmp_header(std::string_view file) {
  int const field =
      number_at(file, 14, 4, false) == 12 ? 2 : 4;  // The oldest header has short ones.
  auto const height = static_cast<std::int32_t>(number_at(file, 18 + field, field, false));
  std::int64_t const bits = number_at(file, 20 + 2 * field, 2, false);
  ImageHeader header{number_at(file, 18, field, false), std::abs(std::int64_t{height}),
                     bits == 32 ? 4 : 3};
  std::int64_t const row_bytes = (header.width * bits + 31) / 32 * 4;
  bool const compressed =
      field == 4 && number_at(file, 30, 4, false) % 3 != 0;  // stb refuses those.
  header.whole = compressed || (bits > 0 && 1.0 * number_at(file, 10, 4, false) +
                                                    1.0 * row_bytes * header.height <=
                                                1.0 * file.size());
  return header;
}

ImageHeader pnm_header(std::string_view file) {
  std::array<std::int64_t, 3> fields{};  // Width, height, largest sample.
  std::size_t at = 2;
  for (std::int64_t& field : fields) {
    while ((at = file.find_first_not_of(" \t\r\n", at)) < file.size() && file[at] == '#') {
      at = file.find_first_of("\r\n", at);
    }
    at = std::min(at, file.size());
    at = std::from_chars(file.data() + at, file.data() + file.size(), field).ptr - file.data();
  }
  ImageHeader header{fields[0], fields[1], (file[1] == '6' ? 3 : 1) * (fields[2] > 255 ? 2 : 1)};
  header.raw_samples = at + 1;
  header.whole =
      1.0 * at + 1 + 1.0 * header.width * header.height * header.pixel_bytes <= 1.0 * file.size();
  return header;
}

}  // namespace

std::optional<ImageHeader> read_image_header(std::string_view file) {
  auto const starts = [&](std::string_view magic) { return file.substr(0, magic.size()) == magic; };
  if (starts("\x89PNG")) return png_header(file);
  if (starts("\xff\xd8")) return jpeg_header(file);
  if (starts("BM")) return bmp_header(file);
  if (starts("P5") || starts("P6")) return pnm_header(file);
  return std::nullopt;
}

}  // namespace yoke::io
