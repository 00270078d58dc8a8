#pragma once

#include "ink.hpp"
#include "io/image.hpp"
#include "yoke/workloads/hough.hpp"

namespace yoke::hough {

enum class Edges { automatic, canny, given };
enum class CircleMethod { gradient, ring };

struct Config {
  std::vector<io::Path> images;
  std::vector<io::Path> skipped;  // Folder entries that are hidden or are not images.
  bool batch = false;             // True for a folder or a list, where a bad file is not fatal.
  Edges edges = Edges::automatic;
  Ink ink = Ink::automatic;
  EdgeSettings edge_settings;
  std::optional<LineSettings> lines;
  std::optional<SegmentSettings> segments;
  std::optional<CircleSettings> circles;
  CircleMethod circle_method = CircleMethod::gradient;
};

// These declare the settings' keys, for read_config() and for io::Deck::check().
void declare(io::Deck& deck, LineSettings& lines);
void declare(io::Deck& deck, SegmentSettings& segments);
void declare(io::Deck& deck, CircleSettings& circles, bool wanted = true);
void declare(io::Deck& deck, EdgeSettings& edges);

Config read_config(io::Deck& deck);

// Returns the number of cells in the line accumulator, or 0 if lines are off.
double accumulator_cells(Config const& config, io::ImageSize const& size);

// Throws InputError unless the file is an image, and it and its accumulator are within limits.
io::ImageSize inspect(Config const& config, io::Path const& image);

}  // namespace yoke::hough
