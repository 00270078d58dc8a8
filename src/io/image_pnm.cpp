#include <algorithm>
#include <array>
#include <charconv>

#include "raster.hpp"

namespace yoke::io {

// The format is width, height and maximum value, and then raw samples. It is parsed here since stb
// hides the maximum and swaps the bytes of 16-bit samples, and libnetpbm is partly under the GPL.
Raster decode_pnm(std::string_view file, Extent extent) {
  std::array<std::int64_t, 3> fields{};
  std::size_t at = 2;
  for (std::int64_t& field : fields) {
    while ((at = file.find_first_not_of(" \t\r\n", at)) < file.size() && file[at] == '#') {
      at = file.find_first_of("\r\n", at);
    }
    at = std::min(at, file.size());
    at = std::from_chars(file.data() + at, file.data() + file.size(), field).ptr - file.data();
  }
  if (at >= file.size()) throw BadImage::truncated();
  auto const [width, height, white] = fields;
  Raster raster(width, height, file[1] == '6' ? 3 : 1, white > 255 ? 2 : 1);
  if (white < 1 || white > 0xffff) throw BadImage::damaged("its maximum is not from 1 to 65535");
  raster.white = white;
  std::string_view const samples = file.substr(at + 1, raster.row_bytes() * raster.height);
  if (samples.size() < raster.row_bytes() * raster.height) throw BadImage::truncated();
  if (extent == Extent::header) return raster;
  raster.data.assign(samples.begin(), samples.end());
  for (std::size_t i = 0; raster.sample_bytes == 2 && i < samples.size() / 2; ++i)
    raster.set_sample(i, raster.data[2 * i] << 8U | raster.data[2 * i + 1]);
  return raster;
}

}  // namespace yoke::io
