#pragma once

#include <algorithm>
#include <cmath>

#include "io/image.hpp"
#include "workloads/hough/space.hpp"
#include "yoke/workloads/hough_kernels.hpp"

// Pictures, and the transform as plain loops. The benchmarks share them.
namespace yoke::hough {

template <class Shade>
io::Image drawn(int width, int height, Shade const& shade) {
  io::Image image{width, height, {}};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.pixels.push_back(shade(x, y));
  }
  return image;
}

// The same pixels as benchmarks/peers/opencv_lines.py makes.
inline io::Image speckled(int width, int height, double share) {
  return drawn(width, height, [=](int x, int y) {
    auto mixed = static_cast<std::uint32_t>(y * width + x);
    for (int i = 0; i < 2; ++i) mixed = (mixed ^ mixed >> 15U) * 0x9e3779b1U;
    return mixed < std::floor(share * 0x1p32);
  });
}

inline DeviceMatrix<std::uint8_t> on_device(io::Image const& image) {
  DeviceMatrix<std::uint8_t> view(labelled(Exec(), "yoke::test::image"), image.height, image.width);
  to_device(Exec(), view, image.pixels);
  return view;
}

inline std::vector<int> serial_votes(io::Image const& edges, Space const& space) {
  std::vector<int> votes(std::size_t{1} * space.angles() * space.bins);
  for (std::size_t i = 0; i < edges.pixels.size(); ++i) {
    if (edges.pixels[i] == 0) continue;
    auto const x = static_cast<int>(i % edges.width);
    auto const y = static_cast<int>(i / edges.width);
    for (int angle = 0; angle < space.angles(); ++angle) {
      double const cos = space.normals[2 * angle];
      double const sin = space.normals[2 * angle + 1];
      double const rho = x * cos + y * sin;
      long const bin =
          space.zero + (space.convention == Convention::opencv
                            ? std::lrint(x * static_cast<float>(cos) + y * static_cast<float>(sin))
                            : static_cast<long>(rho > 0 ? rho + 0.5 : rho - 0.5));
      if (bin >= 0 && bin < space.bins) ++votes[angle * space.bins + bin];
    }
  }
  return votes;
}

// By OpenCV's rule.
inline std::vector<Line> serial_lines(std::vector<int> const& votes, Space const& space,
                                      int threshold) {
  auto const at = [&](int angle, int bin) {
    return angle < 0 || angle >= space.angles() || bin < 0 || bin >= space.bins
               ? 0
               : votes[angle * space.bins + bin];
  };
  std::vector<Line> lines;
  for (int angle = 0; angle < space.angles(); ++angle) {
    for (int bin = 0; bin < space.bins; ++bin) {
      int const here = at(angle, bin);
      if (here > std::max({threshold, at(angle - 1, bin), at(angle, bin - 1)}) &&
          here >= std::max(at(angle + 1, bin), at(angle, bin + 1))) {
        lines.push_back({space.rho(bin), space.thetas[angle], here});
      }
    }
  }
  std::stable_sort(lines.begin(), lines.end(),
                   [](Line const& a, Line const& b) { return a.votes > b.votes; });
  return lines;
}

inline bool operator==(Line const& a, Line const& b) {
  return a.rho == b.rho && a.theta == b.theta && a.votes == b.votes;
}

}  // namespace yoke::hough
