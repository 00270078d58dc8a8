#include <algorithm>

#include "results.hpp"

namespace yoke::life {
namespace {

// Seven characters of six bits for a sprite, which keeps the page small: see scene.js.
std::string packed(std::vector<Sprite> const& sprites) {
  std::string text;
  auto const add = [&](unsigned bits) { text += static_cast<char>('?' + (bits & 63U)); };
  for (Sprite const& sprite : sprites) {
    for (unsigned const value :
         {sprite.x / 16U, sprite.y / 16U, std::min(sprite.radius / 4U, 4095U)}) {
      add(value >> 6U);
      add(value);
    }
    add(sprite.kind * 16U + (sprite.heading + 8U) / 16 % 16);
  }
  return text;
}

}  // namespace

run::Json scene(Config const& config, History const& history) {
  run::Json frames = run::Json::array();
  for (auto const& [step, sprites] : history.frames)
    frames.push_back({{"step", step}, {"sprites", packed(sprites)}});
  return {{"side", frame_side(config.model)}, {"stride", steps_in_frame}, {"frames", frames}};
}

}  // namespace yoke::life
