#include "picture.hpp"

namespace yoke::hough {

Picture read_picture(Config const& config, io::Path const& path) {
  inspect(config, path);
  if (config.edges != Edges::given) return {io::read_image(path, io::Tone::grey), {}};
  if (config.ink == Ink::nonzero) return {io::read_image(path, io::Tone::mask), {}};
  io::Image image = io::read_image(path, io::Tone::only_black_0);
  if (config.ink == Ink::automatic && is_edge_map(image)) {
    for (std::uint8_t& pixel : image.pixels) pixel = pixel != 0 ? 255 : 0;
    return {std::move(image), {}};
  }
  Picture picture{find_ink(image, config.ink), {}};
  picture.strokes = thinned(picture.image, config.edge_settings.stroke_width);
  return picture;
}

}  // namespace yoke::hough
