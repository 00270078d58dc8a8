#include "gif.hpp"

#include <gif_lib.h>

#include <memory>
#include <stdexcept>

namespace yoke::io {
namespace {

int append(GifFileType* gif, GifByteType const* bytes, int count) noexcept try {
  static_cast<std::string*>(gif->UserData)->append(bytes, bytes + count);
  return count;
} catch (std::exception const&) {
  return 0;  // giflib is C, and reports the short write.
}

void require(int status) {
  if (status != GIF_OK) throw std::runtime_error("cannot encode the GIF");
}

// Netscape's application extension, with a count of 0 for no end.
void put_loop(GifFileType* gif) {
  constexpr std::string_view application = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> count = {1, 0, 0};
  require(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE));
  require(EGifPutExtensionBlock(gif, application.size(), application.data()));
  require(EGifPutExtensionBlock(gif, count.size(), count.data()));
  require(EGifPutExtensionTrailer(gif));
}

}  // namespace

std::string encode_gif(int width, int height, std::vector<Rgb> const& palette, std::size_t frames,
                       std::function<GifFrame(std::size_t)> const& frame) {
  constexpr int bits = 8;
  std::vector<GifColorType> colours;
  colours.reserve(palette.size());
  for (auto const& [red, green, blue] : palette) colours.push_back({red, green, blue});
  ColorMapObject const map = {static_cast<int>(colours.size()), bits, false, colours.data()};

  std::string bytes;
  auto const close = [](GifFileType* gif) { return EGifCloseFile(gif, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, append, nullptr), close);
  require(gif ? GIF_OK : GIF_ERROR);
  EGifSetGifVersion(gif.get(), true);
  require(EGifPutScreenDesc(gif.get(), width, height, bits, 0, &map));
  put_loop(gif.get());
  for (std::size_t i = 0; i < frames; ++i) {
    auto [pixels, centiseconds] = frame(i);
    GraphicsControlBlock const control = {DISPOSE_DO_NOT, false, centiseconds,
                                          NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> block = {};
    EGifGCBToExtension(&control, block.data());
    require(EGifPutExtension(gif.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    require(EGifPutImageDesc(gif.get(), 0, 0, width, height, false, nullptr));
    require(EGifPutLine(gif.get(), pixels.data(), width * height));
  }
  require(close(gif.release()));
  return bytes;
}

}  // namespace yoke::io
