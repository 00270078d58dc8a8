#pragma once

#include <memory>

#include "yoke/core/kokkos.hpp"
#include "yoke/workloads/hough.hpp"

// Images are contiguous, (y, x), and up to 32,768 pixels a side. In an edge map, a pixel that is
// not 0 is an edge. Settings outside their limits throw SettingError, and bad sizes
// std::invalid_argument.
namespace yoke::hough {

using Pixels = DeviceMatrix<std::uint8_t const>;

// As OpenCV's Canny with its defaults: a 3 x 3 Sobel, the sum of its magnitudes, and no blur.
void canny(Exec const& exec, Pixels const& grey, DeviceMatrix<std::uint8_t> const& edges,
           double low, double high);

// Copies Canny's edges of `grey` to another map, but puts the two edges of a stroke that is up to
// `widest` pixels wide on its middle.
void centre_strokes(Exec const& exec, Pixels const& grey, Pixels const& edges,
                    DeviceMatrix<std::uint8_t> const& centred, int widest);

// Holds the memory for edge maps of one size.
class LineFinder {
 public:
  LineFinder(Exec const& exec, int width, int height, LineSettings const& settings);

  // By votes, falling.
  std::vector<Line> find(Pixels const& edges);

  // Of the last edge map.
  [[nodiscard]] DeviceMatrix<int const> accumulator() const;  // (angle, rho)
  [[nodiscard]] Index edge_pixels() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// The stretches of the lines that edges follow to within a pixel, by votes, falling. One that lies
// mostly on stronger ones is left out.
std::vector<Segment> find_segments(Exec const& exec, Pixels const& edges,
                                   std::vector<Line> const& lines, SegmentSettings const& settings);

// The circles of a grey image, by coverage, falling. They may be concentric, and up to 20% oval.
// A centre is in the image.
std::vector<Circle> find_circles_by_gradient(Exec const& exec, Pixels const& grey,
                                             CircleSettings const& settings,
                                             EdgeSettings const& edge_settings = {});

// The rings of an edge map, whose pixels need have no direction, as the dots of a dotted circle
// have none. By coverage, falling. A centre is in the image, has one radius, and is further from a
// better circle's than half of that one's radius.
std::vector<Circle> find_circles(Exec const& exec, Pixels const& edges,
                                 CircleSettings const& settings);

}  // namespace yoke::hough
