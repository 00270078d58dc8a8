#include "detector.hpp"

namespace yoke::hough {

Picture picture_of(Config const& config, std::function<io::Image(io::Tone)> const& read) {
  if (config.edges != Edges::given) return {read(io::Tone::grey), {}};
  if (config.ink == Ink::nonzero) return {read(io::Tone::mask), {}};
  io::Image image = read(io::Tone::only_black_0);
  if (config.ink == Ink::automatic && is_edge_map(image)) {
    for (std::uint8_t& pixel : image.pixels) pixel = pixel != 0 ? 255 : 0;
    return {std::move(image), {}};
  }
  Picture picture{find_ink(image, config.ink), {}};
  picture.strokes = thinned(picture.image, config.edge_settings.stroke_width);
  return picture;
}

}  // namespace yoke::hough
