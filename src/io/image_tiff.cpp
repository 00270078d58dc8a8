#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <memory>

#include "raster.hpp"

namespace yoke::io {
namespace {

template <class T>
double stored(std::uint8_t const* row, std::size_t i) {
  T value{};
  std::memcpy(&value, row + i * sizeof value, sizeof value);
  return static_cast<double>(value);
}

// libtiff leaves samples such as those of 12 bits packed, with the highest bit first.
double packed(std::uint8_t const* row, std::size_t i, unsigned bits) {
  unsigned value = 0;
  for (std::size_t bit = i * bits; bit < (i + 1) * bits; ++bit)
    value = value << 1U | (row[bit / 8] >> (7 - bit % 8) & 1U);
  return value;
}

class TiffReader {
 public:
  explicit TiffReader(std::string_view file) : file_(file) {
    std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> const options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), tmsize_t{1} << 30);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, char const*, char const*, va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", "r", this, supply, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<TiffReader*>(self)->file_.size(); },
        nullptr, nullptr, options.get()));
    if (!tiff_) fail();
    bits_ = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    format_ = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    samples_ = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    photometric_ = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  }

  Raster read(Extent extent) {
    int const colours = photometric_ == PHOTOMETRIC_RGB ? 3 : 1;
    bool const plain = photometric_ <= PHOTOMETRIC_RGB && samples_ >= colours;
    std::uint16_t extras = 0;
    std::uint16_t const* kinds = nullptr;
    TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    int const alpha = extras > 0 && samples_ > colours ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
    Raster raster(field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                  field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                  plain ? colours + (alpha != EXTRASAMPLE_UNSPECIFIED ? 1 : 0) : 4,
                  plain && (bits_ > 8 || format_ == SAMPLEFORMAT_INT) ? 2 : 1);
    raster.premultiplied = !plain || alpha == EXTRASAMPLE_ASSOCALPHA;
    raster.orientation = field<std::uint16_t>(TIFFTAG_ORIENTATION);
    raster.more_pages = TIFFLastDirectory(tiff_.get()) == 0;
    int const compression = field<std::uint16_t>(TIFFTAG_COMPRESSION);
    raster.lossy = compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG;
    if (plain && !counts() && reader() == nullptr)
      throw BadImage{"has samples of a rare kind: save it with 8, 16 or 32 bits"};
    if (extent == Extent::header) return raster;
    if (!plain) {
      read_as_rgba(raster);
    } else if (counts()) {
      read_counts(raster, colours);
    } else {
      read_measurements(raster, colours);
    }
    return raster;
  }

 private:
  using Reader = double (*)(std::uint8_t const*, std::size_t);

  [[nodiscard]] bool counts() const {
    return format_ == SAMPLEFORMAT_UINT && bits_ >= 1 && bits_ <= 16;
  }

  // Returns null for bit-packed samples, and for unsupported sample formats.
  [[nodiscard]] Reader reader() const {
    bool const sign = format_ == SAMPLEFORMAT_INT;
    if (format_ == SAMPLEFORMAT_IEEEFP)
      return bits_ == 32 ? stored<float> : bits_ == 64 ? stored<double> : nullptr;
    if (!sign && format_ != SAMPLEFORMAT_UINT) return nullptr;
    if (bits_ == 8) return sign ? stored<std::int8_t> : stored<std::uint8_t>;
    if (bits_ == 16) return sign ? stored<std::int16_t> : stored<std::uint16_t>;
    if (bits_ == 32) return sign ? stored<std::int32_t> : stored<std::uint32_t>;
    if (bits_ == 64) return sign ? stored<std::int64_t> : stored<std::uint64_t>;
    return nullptr;
  }

  void read_counts(Raster& raster, int colours) {
    raster.white = (1U << bits_) - 1;
    raster.allocate();
    each_sample(raster, [&](std::size_t place, int channel, double value) {
      bool const inverted = photometric_ == PHOTOMETRIC_MINISWHITE && channel < colours;
      raster.set_sample(place, static_cast<std::uint16_t>(inverted ? raster.white - value : value));
    });
  }

  // Floats and wide or signed integers have no white level, so their range is scaled to fit.
  void read_measurements(Raster& raster, int colours) {
    double low = std::numeric_limits<double>::max();
    double high = -low;
    double opaque = 0;
    each_sample(raster, [&](std::size_t, int channel, double value) {
      if (!std::isfinite(value)) return;
      if (channel == colours) {
        opaque = std::max(opaque, value);
        return;
      }
      low = std::min(low, value);
      high = std::max(high, value);
    });
    raster.allocate();
    each_sample(raster, [&](std::size_t place, int channel, double value) {
      double share = channel == colours ? value / opaque : (value - low) / (high - low);
      share = share > 0 ? std::min(share, 1.0) : 0;  // NaN becomes black.
      if (photometric_ == PHOTOMETRIC_MINISWHITE && channel < colours) share = 1 - share;
      raster.set_sample(place, static_cast<std::uint16_t>(std::ceil(share * raster.white)));
    });
  }

  // Calls visit(place in the raster, channel, value), through strips or tiles, and planes.
  template <class Visit>
  void each_sample(Raster const& raster, Visit const& visit) {
    TIFF* const tiff = tiff_.get();
    bool const tiled = TIFFIsTiled(tiff) != 0;
    bool const planes = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    std::size_t const width = raster.width;
    std::size_t const height = raster.height;
    std::size_t const across = tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    std::size_t const down =
        field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    tmsize_t const stride = tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    tmsize_t const size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (across == 0 || down == 0 || stride <= 0 || size <= 0) fail();
    if (size > tmsize_t{1} << 30) throw BadImage{"has a strip or tile past the limit of 1 GiB"};
    std::vector<std::uint8_t> block(size);
    Reader const read_sample = reader();
    int const together = planes ? 1 : raster.channels;
    std::size_t const step = planes ? 1 : samples_;
    for (int plane = 0; plane < raster.channels; plane += together) {
      for (std::size_t top = 0; top < height; top += down) {
        for (std::size_t left = 0; left < width; left += across) {
          std::size_t const rows = std::min(down, height - top);
          tmsize_t const got = tiled
                                   ? TIFFReadTile(tiff, block.data(), left, top, 0, plane)
                                   : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane),
                                                          block.data(), size);
          if (got < static_cast<tmsize_t>(rows) * stride) fail();
          for (std::size_t y = 0; y < rows; ++y) {
            std::uint8_t const* const row = &block[y * stride];
            for (std::size_t x = 0; x < std::min(across, width - left); ++x) {
              std::size_t const first = ((top + y) * width + left + x) * raster.channels + plane;
              for (int c = 0; c < together; ++c) {
                std::size_t const i = x * step + c;
                visit(first + c, plane + c,
                      read_sample != nullptr ? read_sample(row, i) : packed(row, i, bits_));
              }
            }
          }
        }
      }
    }
  }

  // Reads palettes, CMYK, YCbCr and Lab. Given the file's own orientation, libtiff flips nothing.
  void read_as_rgba(Raster& raster) {
    std::vector<std::uint32_t> pixels(raster.pixels());
    if (TIFFReadRGBAImageOriented(tiff_.get(), raster.width, raster.height, pixels.data(),
                                  raster.orientation, 1) == 0) {
      fail();
    }
    raster.data.reserve(4 * pixels.size());
    for (std::uint32_t const pixel : pixels) {
      for (unsigned const value :
           {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel), TIFFGetA(pixel)})
        raster.data.push_back(value);
    }
  }

  template <class T>
  [[nodiscard]] T field(std::uint32_t tag, T value = 0) const {
    TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }

  [[noreturn]] void fail() const {
    if (exhausted_) throw BadImage::truncated();
    throw BadImage{std::string("is damaged, or of a rare kind: ") + cause_.data()};
  }

  static int note_error(TIFF*, void* self, char const*, char const* format, va_list values) {
    auto& cause = static_cast<TiffReader*>(self)->cause_;
    std::vsnprintf(cause.data(), cause.size(), format, values);
    return 1;
  }

  static tmsize_t supply(thandle_t self, void* bytes, tmsize_t count) {
    auto& reader = *static_cast<TiffReader*>(self);
    auto const given = static_cast<tmsize_t>(reader.file_.copy(
        static_cast<char*>(bytes), count, std::min<toff_t>(reader.place_, reader.file_.size())));
    reader.place_ += given;
    reader.exhausted_ |= given < count;
    return given;
  }

  static toff_t seek(thandle_t self, toff_t offset, int from) {
    auto& reader = *static_cast<TiffReader*>(self);
    if (from != SEEK_CUR) reader.place_ = from == SEEK_END ? reader.file_.size() : 0;
    return reader.place_ += offset;
  }

  std::string_view file_;
  toff_t place_ = 0;
  bool exhausted_ = false;
  std::array<char, 200> cause_{};
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
  int bits_ = 0, format_ = 0, samples_ = 0, photometric_ = 0;
};

}  // namespace

Raster decode_tiff(std::string_view file, Extent extent) { return TiffReader(file).read(extent); }

}  // namespace yoke::io
