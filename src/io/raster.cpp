#include "raster.hpp"

#include <fmt/format.h>
#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <memory>

#include "text.hpp"

namespace yoke::io {
namespace {

struct Colour {
  unsigned luma;  // In the raster's own units.
  bool black;
  unsigned alpha;
};

Colour colour_at(Raster const& raster, std::size_t pixel) {
  std::size_t const first = pixel * raster.channels;
  unsigned const alpha =
      raster.channels % 2 == 0 ? raster.sample(first + raster.channels - 1) : raster.white;
  unsigned const red = raster.sample(first);
  if (raster.channels < 3) return {red, red == 0, alpha};
  unsigned const green = raster.sample(first + 1);
  unsigned const blue = raster.sample(first + 2);
  return {(red * 9798 + green * 19235 + blue * 3735 + 16384) >> 15U, (red | green | blue) == 0,
          alpha};
}

// Cameras put 10 to 14 bits into 16 without saying so. A few hot pixels do not count.
unsigned bits_in_use(Raster const& raster) {
  std::array<std::size_t, 256> by_high_byte{};
  for (std::size_t i = 0; i < raster.pixels(); ++i) {
    Colour const colour = colour_at(raster, i);
    if (colour.alpha > 0) ++by_high_byte[colour.luma >> 8U];
  }
  std::size_t const hot = std::min<std::size_t>(raster.pixels() / 5000, 50);
  unsigned high = 255;
  for (std::size_t above = 0; high > 0 && (above += by_high_byte[high]) <= hot;) --high;
  unsigned bits = 8;
  for (; high > 0; high /= 2) ++bits;
  return bits;
}

// Returns a lookup table from each possible sample value to an 8-bit grey.
std::vector<std::uint8_t> grey_levels(Raster const& raster) {
  std::vector<std::uint8_t> levels(std::size_t{1} << 8U * raster.sample_bytes);
  unsigned const shift = raster.white == 0xffff ? bits_in_use(raster) - 8 : 0;
  for (unsigned value = 0; value < levels.size(); ++value) {
    levels[value] = std::min(
        raster.white == 0xffff ? value >> shift : (value * 255 + raster.white / 2) / raster.white,
        255U);
  }
  return levels;
}

// Returns the grey behind transparent pixels: white, or black if all opaque pixels are light.
unsigned backdrop(Raster const& raster, std::vector<std::uint8_t> const& levels) {
  if (raster.channels % 2 != 0) return 255;
  for (std::size_t i = 0; i < raster.pixels(); ++i) {
    Colour const colour = colour_at(raster, i);
    std::uint64_t const light = raster.premultiplied ? colour.alpha : raster.white;
    if (2 * colour.alpha > raster.white && levels[colour.luma] * raster.white < 192 * light)
      return 255;
  }
  for (std::size_t i = 0; i < raster.pixels(); ++i) {
    if (2 * colour_at(raster, i).alpha > raster.white) return 0;
  }
  return 255;
}

Image upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  bool const transposed = orientation >= 5;
  bool const from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  bool const from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image image = stored;
  if (transposed) std::swap(image.width, image.height);
  auto next = image.pixels.begin();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      int const column = transposed ? y : x;
      int const row = transposed ? x : y;
      *next++ = stored.pixels[std::size_t{1} * (from_bottom ? stored.height - 1 - row : row) *
                                  stored.width +
                              (from_right ? stored.width - 1 - column : column)];
    }
  }
  return image;
}

}  // namespace

Raster::Raster(std::int64_t columns, std::int64_t rows, int samples, int bytes)
    : width(static_cast<int>(columns)),
      height(static_cast<int>(rows)),
      channels(samples),
      sample_bytes(bytes),
      white(bytes == 1 ? 0xff : 0xffff) {
  if (std::min(columns, rows) < 1) throw BadImage::damaged("its header gives no size");
  if (std::max(columns, rows) > ImageSize::max_side) {
    throw BadImage{fmt::format("has {} x {} pixels; the limit is {} a side", columns, rows,
                               ImageSize::max_side)};
  }
  if (double const size = 1.0 * row_bytes() * height; size > ImageSize::max_bytes)
    throw BadImage{fmt::format("decodes to {}; the limit is 1 GiB", format_bytes(size))};
}

int exif_orientation(std::string_view block) {
  std::unique_ptr<ExifData, void (*)(ExifData*)> const exif(
      exif_data_new_from_data(reinterpret_cast<unsigned char const*>(block.data()), block.size()),
      exif_data_unref);
  ExifEntry const* const entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
}

Image displayed(Raster const& raster, Tone tone) {
  Image image{raster.width, raster.height, {}, raster.lossy};
  if (raster.channels == 1 && raster.sample_bytes == 1 && raster.white == 255 &&
      tone != Tone::mask) {
    image.pixels = raster.data;
    return upright(std::move(image), raster.orientation);
  }
  image.pixels.resize(raster.pixels());
  auto const levels = grey_levels(raster);
  unsigned const behind = backdrop(raster, levels);
  for (std::size_t i = 0; i < raster.pixels(); ++i) {
    auto const [luma, black, alpha] = colour_at(raster, i);
    unsigned grey = levels[luma];
    if (alpha < raster.white) {
      unsigned const weight = raster.premultiplied ? raster.white : alpha;
      grey = (grey * weight + behind * (raster.white - alpha) + raster.white / 2) / raster.white;
    }
    bool const lit = !black && alpha > 0;
    if (tone == Tone::mask) grey = lit ? 255 : 0;
    image.pixels[i] = std::clamp(grey, lit && tone == Tone::only_black_0 ? 1U : 0U, 255U);
  }
  return upright(std::move(image), raster.orientation);
}

}  // namespace yoke::io
