#include "config.hpp"

#include <climits>

#include "space.hpp"

namespace yoke::hough {

void declare(io::Deck& deck, LineSettings& lines) {
  Convention convention = lines.convention;
  deck.bind_choice("hough.convention", convention, {"opencv", "skimage"},
                   "Whose angles, bins, rounding and peaks to repeat.");
  if (convention != lines.convention) lines = LineSettings(convention);
  deck.bind("hough.rho", lines.rho, {0.02, 1e5}, "Pixels in a bin of rho.");
  deck.bind("hough.angles", lines.angles, {1, 100'000}, "Evenly spaced angles, over the range.");
  double const usual_min = lines.theta_min;
  deck.bind("hough.theta_min", lines.theta_min, {-7, 7},
            "The first angle of a line's normal, in radians.");
  if (lines.theta_min < usual_min) lines.theta_max = lines.theta_min + pi;
  deck.bind("hough.theta_max", lines.theta_max, {-7, 7},
            "The end of the range, which is left out.");
  double const range = lines.theta_max - lines.theta_min;
  constexpr double typed_pi = 3.1416;
  deck.require(range <= typed_pi && (range > 0 || (range == 0 && lines.angles == 1)),
               "hough.theta_max", "above hough.theta_min, by at most pi: angles are in radians");
  auto const threshold =
      deck.choice_or_real("hough.threshold", {"half"}, {0, INT_MAX},
                          "A line has more votes than this, or than half of the most.");
  if (auto const* const votes = std::get_if<double>(&threshold))
    lines.threshold = static_cast<int>(*votes);
  deck.bind("hough.max_lines", lines.max_lines, {0, INT_MAX},
            "The strongest lines to keep; 0: all.");
  deck.bind("hough.min_distance", lines.min_distance, {0, 1e6},
            "Lines differ by more pixels of rho than this, or see min_angle; 0: off.");
  deck.bind("hough.min_angle", lines.min_angle, {0, 100'000},
            "Or they differ by more steps of the angle than this.");
}

void declare(io::Deck& deck, SegmentSettings& segments) {
  deck.bind("hough.min_length", segments.min_length, {0, 1e5}, "Of a segment, in pixels.");
  deck.bind("hough.max_gap", segments.max_gap, {0, 1e5}, "Within a segment, in pixels.");
}

void declare(io::Deck& deck, CircleSettings& circles, bool wanted) {
  io::Limits<std::int64_t> const radii{1, CircleSettings::largest_radius};
  deck.bind("hough.min_radius", circles.min_radius, radii, "In pixels.");
  deck.bind("hough.max_radius", circles.max_radius, radii, "In pixels.");
  deck.bind("hough.coverage", circles.coverage, {0.01, 1},
            "The least share of a circle's outline that is edge.");
  deck.require(!wanted || circles.min_radius <= circles.max_radius, "hough.min_radius",
               "at most hough.max_radius");
}

void declare(io::Deck& deck, EdgeSettings& edges) {
  deck.bind("hough.canny_low", edges.canny_low, {0, 1e4}, "A steeper gradient continues an edge.");
  deck.bind("hough.canny_high", edges.canny_high, {0, 1e4}, "A steeper gradient starts one.");
  deck.bind("hough.stroke_width", edges.stroke_width, {0, widest_stroke},
            "A stroke of up to so many pixels is one line or circle, and a wider one two.");
  deck.require(edges.canny_low <= edges.canny_high, "hough.canny_low", "at most hough.canny_high");
}

namespace {

// Reads a choice whose default is the first option. When resuming from a stored deck that lacks the
// key, the default is the second option, because that is what the stored run used.
int choice_with_legacy_default(io::Deck& deck, std::string const& key,
                               std::vector<std::string> const& options, std::string const& help) {
  io::Deck const* const stored = deck.stored();
  bool const older = stored != nullptr && stored->has("hough.edges") && !stored->has(key);
  return deck.choice(key, older ? 1 : 0, options, help);
}

}  // namespace

Config read_config(io::Deck& deck) {
  Config config;
  auto const paths = deck.paths("hough.image", 100'000,
                                "A PNG, JPEG, TIFF, BMP or PGM file, a folder of them, or a list.");
  deck.bind_choice(
      "hough.edges", config.edges, {"auto", "canny", "given"},
      "auto: Canny's, with a thin stroke as one line; canny: just OpenCV's; given: the ink.");
  config.ink = static_cast<Ink>(choice_with_legacy_default(
      deck, "hough.ink", {"auto", "nonzero", "dark", "light"},
      "Of given edges: each pixel that is not 0, or the strokes on paper; auto: by the image."));
  declare(deck, config.edge_settings);
  if (config.edges != Edges::given) deck.mark_unused("hough.ink", "hough.edges is not \"given\"");
  LineSettings lines;
  SegmentSettings segments;
  CircleSettings circles;
  bool const lines_wanted = deck.flag("hough.lines", true, "Whether to find lines.");
  declare(deck, lines);
  bool const segments_wanted =
      deck.flag("hough.segments", false, "Whether to find where on the lines the edges are.");
  declare(deck, segments);
  bool const circles_wanted = deck.flag("hough.circles", false, "Whether to find circles.");
  declare(deck, circles, circles_wanted);
  if (lines_wanted) config.lines = lines;
  if (segments_wanted) config.segments = segments;
  if (circles_wanted) config.circles = circles;
  config.circle_method = static_cast<CircleMethod>(
      choice_with_legacy_default(deck, "hough.circle_method", {"gradient", "ring"},
                                 "Edges vote along their gradient, or all round, as dots must."));
  deck.refuse_unknown_keys();

  if (!config.lines && config.segments)
    deck.refuse("hough.lines", "true while hough.segments is: segments lie on lines");
  if (!config.lines && !config.circles)
    deck.refuse("hough.lines", "true unless hough.circles is: there is nothing else to find");
  for (io::Path const& path : paths) {
    std::error_code unreadable;  // The error is reported when the image is read.
    bool const folder = is_directory(path, unreadable);
    auto const [images, skipped] = folder ? io::list_images(path) : io::ImageFolder{{path}, {}};
    if (images.empty())
      throw InputError(path.string() + " holds no PNG, JPEG, TIFF, BMP or PGM file");
    config.images.insert(config.images.end(), images.begin(), images.end());
    config.skipped.insert(config.skipped.end(), skipped.begin(), skipped.end());
    config.batch |= folder || paths.size() > 1;
  }
  return config;
}

double accumulator_cells(Config const& config, io::ImageSize const& size) {
  if (!config.lines) return 0;
  return Space::bins_for(size.width, size.height, *config.lines) * config.lines->angles;
}

io::ImageSize inspect(Config const& config, io::Path const& image) {
  io::ImageSize const size = io::inspect_image(image);
  if (accumulator_cells(config, size) > Space::max_cells) {
    throw InputError(image.string() +
                     " needs more than the limit of 2^30 accumulator cells: raise hough.rho, or "
                     "lower hough.angles");
  }
  return size;
}

}  // namespace yoke::hough
