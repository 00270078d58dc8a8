#pragma once

#include <memory>

#include "picture.hpp"

namespace yoke::hough {

struct Detection {
  std::int64_t edge_pixels = 0;
  std::vector<Line> lines;
  std::vector<Segment> segments;
  std::vector<Circle> circles;
};

struct DetectorTime {
  double copy = 0;
  double edges = 0;
  double voting = 0;
};

// Takes images from the host through the kernels, and keeps its memory while their size stays.
class Detector {
 public:
  virtual ~Detector() = default;

  virtual Detection detect(Picture const& picture, DetectorTime& time) = 0;

  // Of the last image; empty if lines are off.
  [[nodiscard]] virtual std::vector<int> accumulator() const = 0;
};

std::unique_ptr<Detector> make_detector(Config const& config);

}  // namespace yoke::hough
