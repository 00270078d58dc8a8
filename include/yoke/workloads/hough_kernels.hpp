#pragma once

#include <memory>

#include "yoke/core/kokkos.hpp"
#include "yoke/workloads/hough.hpp"

// Images must be contiguous, indexed (y, x), and at most 32,768 pixels a side. In an edge map,
// every nonzero pixel is an edge. A function that takes a settings struct throws SettingError if a
// setting is outside its limits.
namespace yoke::hough {

using Pixels = DeviceMatrix<std::uint8_t const>;

// Sets `edges` to 255 at edges and to 0 elsewhere, as OpenCV's Canny does with its defaults: a 3 x
// 3 Sobel filter, the L1 norm of the gradient, and no blur. Throws std::invalid_argument unless the
// images have the same size and 0 <= low <= high.
void canny(Exec const& exec, Pixels const& grey, DeviceMatrix<std::uint8_t> const& edges,
           double low, double high);

// Copies `edges`, the Canny edges of `grey`, to `centred`, but moves the two edges of any stroke up
// to `widest` pixels wide to its centre line. Throws std::invalid_argument if the sizes differ,
// `centred` is `edges`, or `widest` is outside 0 to widest_stroke.
void centre_strokes(Exec const& exec, Pixels const& grey, Pixels const& edges,
                    DeviceMatrix<std::uint8_t> const& centred, int widest);

// Finds lines in edge maps of one size, reusing its device memory between calls.
class LineFinder {
 public:
  // Throws std::invalid_argument unless each side is 1 to 32,768 pixels and the accumulator has at
  // most 2^30 cells.
  LineFinder(Exec const& exec, int width, int height, LineSettings const& settings);

  // Returns the lines, most votes first. Throws std::invalid_argument if the size is wrong.
  std::vector<Line> find(Pixels const& edges);

  // The vote counts and the number of edge pixels from the last call to find().
  [[nodiscard]] DeviceMatrix<int const> accumulator() const;  // (angle, rho)
  [[nodiscard]] Index edge_pixels() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Returns the parts of `lines` that have edges within a pixel of them, most votes first. A segment
// that mostly overlaps stronger ones is dropped.
std::vector<Segment> find_segments(Exec const& exec, Pixels const& edges,
                                   std::vector<Line> const& lines, SegmentSettings const& settings);

// Returns the circles in a grey image, highest coverage first. They may be concentric, their axes
// may differ by up to 20%, and their centres lie inside the image. Throws Interrupted after a
// request to stop.
std::vector<Circle> find_circles_by_gradient(Exec const& exec, Pixels const& grey,
                                             CircleSettings const& settings,
                                             EdgeSettings const& edge_settings = {});

// Returns the circles in an edge map, highest coverage first. It uses no gradients, so it also
// finds dotted circles. Each centre lies inside the image, has one radius, and is more than half of
// a better circle's radius from that circle's centre. Throws Interrupted after a request to stop.
std::vector<Circle> find_circles(Exec const& exec, Pixels const& edges,
                                 CircleSettings const& settings);

}  // namespace yoke::hough
