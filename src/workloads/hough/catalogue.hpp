#pragma once

#include "detector.hpp"

namespace yoke::hough {

// Everything that a run has found. The last column of lines, segments and circles is the image's
// number, from 1.
struct Catalogue {
  Catalogue();

  // `index` is the image's position among all of the run's images, from 0.
  void add(int index, io::Image const& image, Detection const& found);
  void add_failure(int index, std::string const& message);

  // Collective: appends the results of every rank, each of which has done one image or none.
  void add_round(Catalogue const& mine, run::Ranks const& ranks);

  [[nodiscard]] int images() const { return static_cast<int>(history.rows()); }
  [[nodiscard]] std::optional<int> first_readable_image() const;

  void save(io::Hdf5Writer& checkpoint) const;
  void load(io::Hdf5Reader const& checkpoint);

  io::Table history, lines, segments, circles;
  std::vector<std::string> failures;
};

// The first readable image, which the report shows and whose accumulator is saved.
struct SampleImage {
  SampleImage(int index, io::Image const& whole, std::vector<int> votes);

  int image, width, height;
  int shrink;  // Each thumbnail pixel averages a square with this side, in pixels.
  io::Image thumbnail;
  std::vector<int> accumulator;
};

// `sample` is null if no image could be read.
run::Findings write_results(Config const& config, Catalogue const& catalogue,
                            SampleImage const* sample, io::Hdf5Writer& arrays);

}  // namespace yoke::hough
