#pragma once

#include "catalogue.hpp"

namespace yoke::hough {

// The image that the report shows, and whose accumulator is stored: the first sound one.
struct SampleImage {
  SampleImage(int index, io::Image const& whole, std::vector<int> votes);

  int image, width, height;
  int shrink;  // The thumbnail has a pixel for each square of this side.
  io::Image thumbnail;
  std::vector<int> accumulator;
};

run::Findings write_results(Config const& config, Catalogue const& catalogue,
                            SampleImage const* sample, io::Hdf5Writer& arrays);

}  // namespace yoke::hough
