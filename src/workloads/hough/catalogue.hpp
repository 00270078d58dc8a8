#pragma once

#include "detector.hpp"

namespace yoke::hough {

// All that a run has found. The tables' last column is the image's number, from 1.
struct Catalogue {
  Catalogue();

  // `index` counts all of the run's images, from 0.
  void add(int index, io::Image const& image, Detection const& found);
  void add_failure(int index, std::string const& message);

  // Adds what each rank has found in one more image, or in none. It is an exchange.
  void add_round(Catalogue const& mine, run::Ranks const& ranks);

  [[nodiscard]] int images() const { return static_cast<int>(history.rows()); }
  [[nodiscard]] std::optional<int> first_sound_image() const;

  void save(io::Hdf5Writer& checkpoint) const;
  void load(io::Hdf5Reader const& checkpoint);

  io::Table history, lines, segments, circles;
  std::vector<std::string> failures;
};

// In a batch, each row also names its image.
void write_csv(io::Table const& table, Config const& config, std::ostream& file);

}  // namespace yoke::hough
