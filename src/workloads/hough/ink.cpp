#include "ink.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

namespace yoke::hough {
namespace {

using Histogram = std::array<std::int64_t, 256>;

int median(Histogram const& counts) {
  std::int64_t left = (std::accumulate(counts.begin(), counts.end(), std::int64_t{0}) + 1) / 2;
  int value = 0;
  while ((left -= counts[value]) > 0) ++value;
  return value;
}

// Estimates the background under uneven light by interpolating between the medians of tiles.
class Paper {
 public:
  explicit Paper(io::Image const& grey)
      : columns_(tiles(grey.width)), rows_(tiles(grey.height)), across_(grey.width) {
    Histogram all{};
    for (int row = 0; row < rows_; ++row) {
      std::vector<Histogram> counts(columns_);
      for (int y = row * grey.height / rows_; y < (row + 1) * grey.height / rows_; ++y) {
        for (int x = 0; x < grey.width; ++x) {
          std::uint8_t const shade = grey.pixels[std::size_t{1} * y * grey.width + x];
          ++counts[x * columns_ / grey.width][shade];
          ++all[shade];
        }
      }
      for (Histogram const& tile : counts) shades_.push_back(median(tile));
    }
    // A tile that is mostly a filled shape says nothing about the paper.
    int const usual = median(all);
    for (int& shade : shades_) shade = std::abs(shade - usual) > 110 ? usual : shade;
    for (int x = 0; x < grey.width; ++x) across_[x] = between(x, grey.width, columns_);
  }

  // Calls visit(pixel's index, its grey level minus the background's) for every pixel.
  template <class Visit>
  void each_contrast(io::Image const& grey, Visit const& visit) const {
    std::vector<double> level(columns_);
    std::size_t i = 0;
    for (int y = 0; y < grey.height; ++y) {
      Between const down = between(y, grey.height, rows_);
      for (int column = 0; column < columns_; ++column) {
        level[column] = down.mix(shades_[down.first * columns_ + column],
                                 shades_[down.second * columns_ + column]);
      }
      for (Between const& at : across_) {
        double const shade = std::clamp(at.mix(level[at.first], level[at.second]), 0.0, 255.0);
        visit(i, static_cast<int>(grey.pixels[i] - shade));
        ++i;
      }
    }
  }

 private:
  struct Between {
    int first, second;
    double share;
    [[nodiscard]] double mix(double a, double b) const { return a + share * (b - a); }
  };

  static int tiles(int pixels) { return std::clamp(pixels / 48, 1, 32); }

  // Beyond the outermost tile centres, this extrapolates linearly.
  static Between between(int pixel, int pixels, int count) {
    double const place = (pixel + 0.5) * count / pixels - 0.5;
    int const first = std::clamp(static_cast<int>(place), 0, std::max(count - 2, 0));
    return {first, std::min(first + 1, count - 1), place - first};
  }

  int columns_, rows_;
  std::vector<Between> across_;
  std::vector<int> shades_;
};

// Returns a third of the ink's mean contrast, which is above JPEG ringing. The iteration starts
// from the highest contrast, so that it converges on the ink and not on the noise.
int ink_threshold(Histogram const& contrasts, int noise) {
  int threshold = 255;
  while (threshold > 0 && contrasts[threshold] == 0) --threshold;
  for (--threshold; threshold > noise;) {
    std::int64_t count = 0;
    std::int64_t sum = 0;
    for (int contrast = threshold + 1; contrast < 256; ++contrast) {
      count += contrasts[contrast];
      sum += contrasts[contrast] * contrast;
    }
    if (sum / (3 * count) >= threshold) break;
    threshold = static_cast<int>(sum / (3 * count));
  }
  return std::max(threshold, noise);
}

// The numbers of consecutive ink pixels before and after a pixel along one axis, up to a limit.
struct Run {
  int before, after;
  [[nodiscard]] int length() const { return before + after + 1; }
  [[nodiscard]] bool middle() const { return before == length() / 2; }
  // Whether the pixel ends the run. The image's border does not count as a shape's outline.
  [[nodiscard]] bool end(int place, int size) const {
    return (before == 0 && place > 0) || (after == 0 && place < size - 1);
  }
};

Run run_through(std::uint8_t const* pixel, std::ptrdiff_t stride, int place, int size, int most) {
  Run run{0, 0};
  while (run.before < std::min(place, most) && pixel[-(run.before + 1) * stride] != 0) ++run.before;
  while (run.after < std::min(size - 1 - place, most) && pixel[(run.after + 1) * stride] != 0)
    ++run.after;
  return run;
}

}  // namespace

bool is_edge_map(io::Image const& image) {
  return !image.lossy &&
         2 * static_cast<std::size_t>(std::count(image.pixels.begin(), image.pixels.end(), 0)) >=
             image.pixels.size();
}

io::Image find_ink(io::Image const& grey, Ink ink) {
  Paper const paper(grey);
  Histogram darker{}, lighter{}, either{};
  std::int64_t skew = 0;
  paper.each_contrast(grey, [&](std::size_t, int contrast) {
    ++(contrast < 0 ? darker : lighter)[std::abs(contrast)];
    ++either[std::abs(contrast)];
    skew += contrast * contrast * contrast;
  });
  bool const dark = ink == Ink::automatic ? skew < 0 : ink == Ink::dark;
  // Six median absolute deviations are four standard deviations.
  int const threshold =
      ink_threshold(dark ? darker : lighter, std::max(6 * median(either) + 3, 12));
  io::Image found{grey.width, grey.height, std::vector<std::uint8_t>(grey.pixels.size())};
  paper.each_contrast(grey, [&](std::size_t i, int contrast) {
    found.pixels[i] = (dark ? -contrast : contrast) > threshold ? 255 : 0;
  });
  return found;
}

std::vector<std::uint8_t> thinned(io::Image const& ink, int widest) {
  if (widest == 0) return ink.pixels;
  int const longest = (3 * widest + 1) / 2;  // A row crosses a diagonal stroke at a slant.
  std::vector<std::uint8_t> kept(ink.pixels.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (ink.pixels[i] == 0) continue;
    auto const x = static_cast<int>(i % ink.width);
    auto const y = static_cast<int>(i / ink.width);
    Run const across = run_through(&ink.pixels[i], 1, x, ink.width, longest + 1);
    Run const down = run_through(&ink.pixels[i], ink.width, y, ink.height, longest + 1);
    int const shorter = std::min(across.length(), down.length());
    bool const middle = (across.middle() && across.length() <= shorter + 1) ||
                        (down.middle() && down.length() <= shorter + 1);
    kept[i] = (shorter <= longest ? middle : across.end(x, ink.width) || down.end(y, ink.height))
                  ? 255
                  : 0;
  }
  return kept;
}

}  // namespace yoke::hough
