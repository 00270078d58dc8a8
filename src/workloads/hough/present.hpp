#pragma once

#include "catalogue.hpp"

namespace yoke::hough {

// The image that the report shows, and whose accumulator is stored: the first sound one.
struct Specimen {
  Specimen(int index, io::Image const& whole, std::vector<int> votes);

  int image, width, height;
  int shrink;  // The thumbnail has a pixel for each square of this side.
  io::Image thumbnail;
  std::vector<int> accumulator;
};

run::Findings present(Config const& config, Catalogue const& catalogue, Specimen const* specimen,
                      io::Hdf5Writer& arrays);

}  // namespace yoke::hough
