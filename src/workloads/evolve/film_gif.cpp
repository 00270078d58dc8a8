#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "film.hpp"
#include "io/gif.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::evolve {
namespace {

using io::Canvas;

enum Colour { sky, soil, stone, ink, first_body, limb, other_limb, fire };

// They are those of screen.js.
constexpr std::array<io::Rgb, Canvas::colours> colours = {{{0xea, 0xf3, 0xfa},
                                                           {0xb5, 0xd3, 0xa2},
                                                           {0xc9, 0xc2, 0xb4},
                                                           {0x1d, 0x27, 0x33},
                                                           {0x00, 0x72, 0xb2},
                                                           {0xe6, 0x9f, 0x00},
                                                           {0xcc, 0x79, 0xa7},
                                                           {0xd5, 0x5e, 0x00}}};

void draw(Canvas& canvas, Film const& film, Camera const& camera, std::size_t index) {
  double const pixels_per_metre = Camera::columns / camera.width;
  double const left = camera.centres[index].x - camera.width / 2;
  double const top = camera.centres[index].y + camera.height / 2;
  auto const shape = [&](std::vector<physics::Point> const& corners, Colour colour) {
    std::vector<Canvas::Point> seen;
    seen.reserve(corners.size());
    for (auto const [x, y] : corners)
      seen.push_back({(x - left) * pixels_per_metre, (top - y) * pixels_per_metre});
    canvas.fill(seen, colour);
    canvas.outline(seen, 1.1, ink);
  };
  canvas.clear(sky);
  if (auto ground = film.scenery.ground; !ground.empty()) {
    float floor = camera.centres[index].y;
    for (physics::Point const point : ground) floor = std::min(floor, point.y);
    floor -= camera.height;
    ground.insert(ground.end(), {{ground.back().x, floor}, {ground.front().x, floor}});
    shape(ground, soil);
  }
  for (auto const& obstacle : film.scenery.obstacles) shape(obstacle, stone);
  for (auto const& [body, colour] : painting_order(film.scenery))
    shape(corners_of(film, index, body),
          std::array{first_body, limb, other_limb, stone, fire}.at(colour));
  for (auto const& spring : springs_of(film, index)) shape(spring, fire);
  for (auto const& flame : flames_of(film, index)) shape(flame, fire);
  for (int i = -1; i * camera.mark < camera.width; ++i) {
    double const x = (std::ceil(left / camera.mark) + i) * camera.mark + 0.0;  // Not minus zero.
    canvas.print({(x - left) * pixels_per_metre, Camera::rows - 17.0}, fmt::format("| {:g} m", x),
                 ink);
  }
}

}  // namespace

std::vector<std::uint8_t> frame_picture(Film const& film, Camera const& camera) {
  Canvas canvas(Camera::columns, Camera::rows);
  draw(canvas, film, camera, 0);
  auto const palette = Canvas::palette(colours);
  std::vector<std::uint8_t> picture;
  for (std::uint8_t const pixel : canvas.pixels())
    picture.insert(picture.end(), palette[pixel].begin(), palette[pixel].end());
  return picture;
}

std::string film_gif(Film const& film) {
  Camera const camera(film);
  Canvas canvas(Camera::columns, Camera::rows);
  auto const start_of = [&](std::size_t i) {
    return std::round(100 * film.frames[i].step * film.scenery.step_seconds);
  };
  auto const frame = [&](std::size_t i) {
    throw_if_stopped();
    draw(canvas, film, camera, i);
    Film::Frame const& now = film.frames[i];
    canvas.print(
        {10, 8},
        fmt::format("{:.1f} s   reward {:.1f}", now.step * film.scenery.step_seconds, now.reward),
        ink);
    // Browsers slow down a frame of under 2 cs. The last one rests, to show how it ended.
    double const length = i + 1 < film.frames.size() ? start_of(i + 1) - start_of(i) : 100;
    return io::GifFrame{canvas.pixels(), static_cast<int>(std::clamp(length, 2.0, 65535.0))};
  };
  return io::encode_gif(Camera::columns, Camera::rows, Canvas::palette(colours), film.frames.size(),
                        frame);
}

}  // namespace yoke::evolve
