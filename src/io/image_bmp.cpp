#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "raster.hpp"

namespace yoke::io {
namespace {

// stb silently pads a truncated file, so it reads through these callbacks, which notice the end.
struct Source {
  std::string_view rest;
  bool exhausted = false;

  static int read(void* self, char* bytes, int count) {
    auto& source = *static_cast<Source*>(self);
    std::size_t const given = source.rest.copy(bytes, count);
    source.rest.remove_prefix(given);
    source.exhausted |= given == 0;
    return static_cast<int>(given);
  }
  static void skip(void* self, int count) {
    auto& source = *static_cast<Source*>(self);
    std::size_t const wanted = std::max(count, 0);
    source.exhausted |= wanted > source.rest.size();
    source.rest.remove_prefix(std::min(wanted, source.rest.size()));
  }
  static int ended(void* self) { return static_cast<Source*>(self)->rest.empty() ? 1 : 0; }
};

constexpr stbi_io_callbacks callbacks = {Source::read, Source::skip, Source::ended};

}  // namespace

Raster decode_bmp(std::string_view file, Extent extent) {
  int width = 0;
  int height = 0;
  int channels = 0;
  Source source{file};
  bool const known = stbi_info_from_callbacks(&callbacks, &source, &width, &height, &channels) != 0;
  if (source.exhausted) throw BadImage::truncated();
  if (!known) throw BadImage{"has a damaged header, or is a compressed BMP"};
  Raster raster(width, std::abs(std::int64_t{height}), channels, 1);
  if (extent == Extent::header) return raster;
  source = {file};
  std::unique_ptr<stbi_uc, void (*)(void*)> const samples(
      stbi_load_from_callbacks(&callbacks, &source, &width, &height, &channels, raster.channels),
      stbi_image_free);
  if (source.exhausted) throw BadImage::truncated();
  if (!samples) throw BadImage::damaged(stbi_failure_reason());
  raster.data.assign(samples.get(), samples.get() + raster.row_bytes() * raster.height);
  return raster;
}

}  // namespace yoke::io
