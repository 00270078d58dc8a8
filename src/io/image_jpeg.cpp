#include <array>
#include <csetjmp>
#include <cstdio>

#include "raster.hpp"

// These two need FILE and size_t to be declared, and jerror.h needs jpeglib.h.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace yoke::io {
namespace {

class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = fail;
    errors_.emit_message = warn;
  }
  JpegReader(JpegReader const&) = delete;
  JpegReader& operator=(JpegReader const&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  Raster read(std::string_view file, Extent extent) {
    guarded([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_mem_src(&jpeg_, reinterpret_cast<unsigned char const*>(file.data()), file.size());
      jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xffff);
      jpeg_read_header(&jpeg_, TRUE);
    });
    if (jpeg_.out_color_space == JCS_UNKNOWN) throw BadImage{"is neither grey, RGB nor CMYK"};
    Raster raster(jpeg_.image_width, jpeg_.image_height, jpeg_.num_components, 1);
    raster.lossy = true;
    for (auto const* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
      std::string_view const block(reinterpret_cast<char*>(marker->data), marker->data_length);
      if (block.substr(0, 4) != "Exif") continue;
      raster.orientation = exif_orientation(block);
      break;
    }
    if (extent == Extent::header) return raster;
    raster.allocate();
    guarded([&] {
      jpeg_start_decompress(&jpeg_);
      while (jpeg_.output_scanline < jpeg_.output_height) {
        JSAMPROW row = &raster.data[jpeg_.output_scanline * raster.row_bytes()];
        jpeg_read_scanlines(&jpeg_, &row, 1);
      }
      jpeg_finish_decompress(&jpeg_);
    });
    if (raster.channels == 4) cmyk_to_rgb(raster);
    return raster;
  }

 private:
  // JPEG files store CMYK inverted, following Adobe's convention.
  static void cmyk_to_rgb(Raster& raster) {
    for (std::size_t i = 0; i < raster.data.size(); i += 4) {
      std::uint8_t* const pixel = &raster.data[i];
      for (int ink = 0; ink < 3; ++ink) pixel[ink] = (pixel[ink] * pixel[3] + 127) / 255;
      pixel[3] = 255;
    }
  }

  // libjpeg reports errors by longjmp, so `calls` must hold no object with a destructor.
  template <class Calls>
  void guarded(Calls const& calls) {
    if (setjmp(exit_) != 0) {
      if (errors_.msg_code == JWRN_JPEG_EOF) throw BadImage::truncated();
      throw BadImage{std::string("is damaged, or of a rare kind: ") + cause_.data()};
    }
    calls();
  }

  static void fail(j_common_ptr jpeg) {
    auto& reader = *static_cast<JpegReader*>(jpeg->client_data);
    jpeg->err->format_message(jpeg, reader.cause_.data());
    std::longjmp(reader.exit_, 1);
  }

  // After these warnings libjpeg would invent pixels, whose border would be detected as a line.
  static void warn(j_common_ptr jpeg, int /*level*/) {
    int const code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC) {
      fail(jpeg);
    }
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf exit_{};
  std::array<char, JMSG_LENGTH_MAX> cause_{};
};

}  // namespace

Raster decode_jpeg(std::string_view file, Extent extent) { return JpegReader().read(file, extent); }

}  // namespace yoke::io
