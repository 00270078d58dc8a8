#pragma once

#include "yoke/io/image.hpp"
#include "yoke/workloads/hough.hpp"

namespace yoke::hough {

struct Config {
  std::vector<io::Path> images;
  bool batch = false;  // A folder or a list, in which a bad file does not end the run.
  bool canny = true;
  double canny_low = 100;
  double canny_high = 200;
  LineSettings lines;
  std::optional<SegmentSettings> segments;
  std::optional<CircleSettings> circles;
};

Config read_config(io::Deck& deck);

// Throws InputError unless the file is a whole image, and it and its accumulator are within limits.
io::ImageSize inspect(Config const& config, io::Path const& image);

}  // namespace yoke::hough
