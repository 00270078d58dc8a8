#include <png.h>

#include <csetjmp>

#include "raster.hpp"

namespace yoke::io {
namespace {

class PngReader {
 public:
  explicit PngReader(std::string_view file)
      : rest_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, supply);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Raster checks the size instead.
  }
  PngReader(PngReader const&) = delete;
  PngReader& operator=(PngReader const&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Raster read(Extent extent) {
    guarded([&] { png_read_info(png_, info_); });
    int const type = png_get_color_type(png_, info_);
    bool const alpha =
        (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
    Raster raster(png_get_image_width(png_, info_), png_get_image_height(png_, info_),
                  ((type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) + (alpha ? 1 : 0),
                  png_get_bit_depth(png_, info_) == 16 ? 2 : 1);
    if (extent == Extent::pixels) read_pixels(raster);
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(png_, info_, &size, &exif) != 0) {
      raster.orientation =
          exif_orientation(std::string("Exif\0\0", 6).append(reinterpret_cast<char*>(exif), size));
    }
    return raster;
  }

 private:
  void read_pixels(Raster& raster) {
    guarded([&] {
      png_set_expand(png_);
      if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) png_set_swap(png_);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    if (png_get_rowbytes(png_, info_) != raster.row_bytes())
      throw BadImage::damaged("its chunks disagree on the channels");
    raster.allocate();
    std::vector<png_bytep> rows(raster.height);
    for (std::size_t y = 0; y < rows.size(); ++y) rows[y] = &raster.data[y * raster.row_bytes()];
    guarded([&] {
      png_read_image(png_, rows.data());
      png_read_end(png_, info_);
    });
  }

  // libpng reports errors by longjmp, so `calls` must hold no object with a destructor.
  template <class Calls>
  void guarded(Calls const& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw failure_;
    calls();
  }

  static void fail(png_structp png, png_const_charp cause) {
    static_cast<PngReader*>(png_get_error_ptr(png))->failure_ = BadImage::damaged(cause);
    png_longjmp(png, 1);
  }

  static void supply(png_structp png, png_bytep bytes, std::size_t count) {
    auto& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
    if (count > reader.rest_.size()) {
      reader.failure_ = BadImage::truncated();
      png_longjmp(png, 1);
    }
    reader.rest_.remove_prefix(reader.rest_.copy(reinterpret_cast<char*>(bytes), count));
  }

  std::string_view rest_;
  BadImage failure_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Raster decode_png(std::string_view file, Extent extent) { return PngReader(file).read(extent); }

}  // namespace yoke::io
