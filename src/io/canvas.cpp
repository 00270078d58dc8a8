#include "canvas.hpp"

#include <stb_easy_font.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace yoke::io {
namespace {

constexpr int side = 4;  // The samples along a pixel's edge.

// A pixel has its commonest colour, with one to four eighths of the next commonest.
constexpr int blends = 4;

std::uint8_t palette_index(int major, int minor, int eighths) {
  return static_cast<std::uint8_t>((major * Canvas::colours + minor) * blends + eighths - 1);
}

std::uint8_t blend(std::array<int, Canvas::colours> counts) {
  auto const commonest = [&] {
    return static_cast<int>(std::max_element(counts.begin(), counts.end()) - counts.begin());
  };
  int const major = commonest();
  int const most = std::exchange(counts[major], 0);
  int const minor = commonest();
  int const eighths = 2 * blends * counts[minor] / (most + counts[minor]);
  return eighths == 0 ? palette_index(major, major, 1) : palette_index(major, minor, eighths);
}

// Returns the first sample at or after the place, along an edge of so many pixels.
int sample_after(double place, int pixels) {
  return static_cast<int>(std::clamp(std::ceil(place * side - 0.5), 0.0, 1.0 * pixels * side));
}

}  // namespace

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), samples_(std::size_t{side} * side * width * height) {}

void Canvas::clear(int colour) { std::fill(samples_.begin(), samples_.end(), colour); }

void Canvas::fill(std::vector<Point> const& corners, int colour) {
  std::vector<std::pair<int, int>> crossings;  // Of the edges with the rows of samples.
  for (std::size_t i = 0; i < corners.size(); ++i) {
    Point top = corners[i];
    Point bottom = corners[(i + 1) % corners.size()];
    if (bottom.y < top.y) std::swap(top, bottom);
    int const end = sample_after(bottom.y, height_);
    for (int row = sample_after(top.y, height_); row < end; ++row) {
      double const along = ((row + 0.5) / side - top.y) / (bottom.y - top.y);
      crossings.emplace_back(row, sample_after(top.x + along * (bottom.x - top.x), width_));
    }
  }
  std::sort(crossings.begin(), crossings.end());
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
    auto const row = samples_.begin() + std::ptrdiff_t{side} * width_ * crossings[i].first;
    std::fill(row + crossings[i].second, row + crossings[i + 1].second, colour);
  }
}

void Canvas::outline(std::vector<Point> const& corners, double thickness, int colour) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    Point const from = corners[i];
    Point const to = corners[(i + 1) % corners.size()];
    double const length = std::hypot(to.x - from.x, to.y - from.y);
    if (length == 0) continue;
    double const x = thickness / 2 * (to.x - from.x) / length;
    double const y = thickness / 2 * (to.y - from.y) / length;
    fill({{from.x - x - y, from.y - y + x},
          {from.x - x + y, from.y - y - x},
          {to.x + x + y, to.y + y - x},
          {to.x + x - y, to.y + y + x}},
         colour);
  }
}

void Canvas::print(Point top_left, std::string text, int colour) {
  struct Vertex {
    float x, y, z;
    std::uint32_t colour;
  };
  constexpr std::size_t most_quads_in_letter = 16;
  constexpr double scale = 1.5;
  std::vector<std::array<Vertex, 4>> quads(most_quads_in_letter * text.size());
  quads.resize(stb_easy_font_print(0, 0, text.data(), nullptr, quads.data(),
                                   static_cast<int>(quads.size() * sizeof quads[0])));
  for (auto const& quad : quads) {
    std::vector<Point> corners;
    corners.reserve(quad.size());
    for (Vertex const& corner : quad)
      corners.push_back({top_left.x + scale * corner.x, top_left.y + scale * corner.y});
    fill(corners, colour);
  }
}

std::vector<std::uint8_t> Canvas::pixels() const {
  std::vector<std::uint8_t> pixels;
  pixels.reserve(samples_.size() / (side * side));
  std::ptrdiff_t const stride = std::ptrdiff_t{side} * width_;
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      std::uint8_t const* const first = &samples_[side * (y * stride + x)];
      std::array<std::uint8_t, side> flat_row = {};
      flat_row.fill(*first);
      bool flat = true;
      for (int row = 0; row < side; ++row)
        flat = flat && std::memcmp(first + row * stride, flat_row.data(), side) == 0;
      if (flat) {  // Nearly all are.
        pixels.push_back(palette_index(*first, *first, 1));
        continue;
      }
      std::array<int, colours> counts = {};
      for (int i = 0; i < side * side; ++i) ++counts.at(first[i / side * stride + i % side]);
      pixels.push_back(blend(counts));
    }
  }
  return pixels;
}

std::vector<Rgb> Canvas::palette(std::array<Rgb, colours> const& pure) {
  std::vector<Rgb> all;  // In the order of palette_index().
  for (Rgb const& major : pure) {
    for (Rgb const& minor : pure) {
      for (int eighths = 1; eighths <= blends; ++eighths) {
        Rgb& mixed = all.emplace_back();
        for (std::size_t i = 0; i < mixed.size(); ++i)
          mixed[i] = major[i] + (minor[i] - major[i]) * eighths / (2 * blends);
      }
    }
  }
  return all;
}

}  // namespace yoke::io
