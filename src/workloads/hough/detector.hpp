#pragma once

#include <memory>

#include "config.hpp"

namespace yoke::hough {

// A decoded image, ready to be copied to the device.
struct Picture {
  io::Image image;                    // Grey levels, or only 0 and 255 if hough.edges is "given".
  std::vector<std::uint8_t> strokes;  // The thinned ink, if the given edges are a drawing.
};

// Prepares an image, which `read` gives in the tone that the config needs.
Picture picture_of(Config const& config, std::function<io::Image(io::Tone)> const& read);

struct Detection {
  std::int64_t edge_pixels = 0;
  std::vector<Line> lines;
  std::vector<Segment> segments;
  std::vector<Circle> circles;
};

// Accumulated seconds in each phase.
struct DetectorTime {
  double copy = 0;
  double edges = 0;
  double voting = 0;
};

// Runs host images through the kernels, reusing device memory while the image size is unchanged.
class Detector {
 public:
  virtual ~Detector() = default;

  virtual Detection detect(Picture const& picture, DetectorTime& time) = 0;

  // Returns the last image's line accumulator, which is empty if lines are off.
  [[nodiscard]] virtual std::vector<int> accumulator() const = 0;
};

std::unique_ptr<Detector> make_detector(Config const& config);

}  // namespace yoke::hough
