#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace yoke::io {

using Rgb = std::array<std::uint8_t, 3>;

// Draws flat shapes with smooth edges in so few colours that their blends fit a palette of 256.
// Places are in pixels from the top left, and a colour is its index.
class Canvas {
 public:
  static constexpr int colours = 8;
  struct Point {
    double x, y;
  };

  Canvas(int width, int height);

  void clear(int colour);
  void fill(std::vector<Point> const& corners, int colour);
  void outline(std::vector<Point> const& corners, double thickness, int colour);

  // Writes a line of ASCII, with letters of about ten pixels' height.
  void print(Point top_left, std::string text, int colour);

  // The picture's rows from the top, as indices into the palette of its colours.
  [[nodiscard]] std::vector<std::uint8_t> pixels() const;
  static std::vector<Rgb> palette(std::array<Rgb, colours> const& pure);

 private:
  int width_, height_;
  std::vector<std::uint8_t> samples_;  // Several rows and columns for each pixel.
};

}  // namespace yoke::io
