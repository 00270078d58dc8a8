#include <algorithm>
#include <cmath>

#include "spacing.hpp"

namespace yoke::hough {
namespace {

// The pixels within a distance of a line, visited in steps along the axis nearest its direction.
struct Band {
  Band(Line const& line, double distance) {
    double const cos = std::cos(line.theta);
    double const sin = std::sin(line.theta);
    steep = std::abs(cos) > std::abs(sin);
    double const across = steep ? cos : sin;
    start = line.rho / across;
    slope = -(steep ? sin : cos) / across;
    reach = distance / std::abs(across);
  }

  // Calls visit(pixel's index, step, other coordinate).
  template <class Visit>
  void each_pixel(int width, int height, Visit const& visit) const {
    double const limit = (steep ? width : height) - 1;
    for (int step = 0; step < (steep ? height : width); ++step) {
      double const middle = start + slope * step;
      if (middle + reach < 0 || middle - reach > limit) continue;
      auto const last = static_cast<int>(std::min(middle + reach, limit));
      for (auto other = static_cast<int>(std::ceil(std::max(middle - reach, 0.0))); other <= last;
           ++other) {
        visit(steep ? std::size_t{1} * step * width + other : std::size_t{1} * other * width + step,
              step, other);
      }
    }
  }

  // Moves the band onto the least-squares line through its edge pixels.
  void follow(std::uint8_t const* edges, int width, int height) {
    double n = 0, s = 0, t = 0, ss = 0, st = 0;
    each_pixel(width, height, [&](std::size_t i, double step, double other) {
      if (edges[i] == 0) return;
      n += 1;
      s += step;
      t += other;
      ss += step * step;
      st += step * other;
    });
    if (n * ss <= s * s) return;
    slope = (n * st - s * t) / (n * ss - s * s);
    start = (t - slope * s) / n;
  }

  bool steep;  // True if the steps run along y.
  double start, slope, reach;
};

// One bit per pi / 8 of direction, so crossing lines do not claim each other's pixels.
unsigned direction_bit(double theta) {
  return 1U << (static_cast<unsigned>(static_cast<int>(std::floor(theta * 8 / pi))) % 8);
}

}  // namespace

std::vector<Line> distinct_lines(std::vector<Line> const& lines, LineSettings const& settings,
                                 std::uint8_t const* edges, int width, int height) {
  std::vector<std::uint8_t> claimed(std::size_t{1} * width * height);
  std::vector<Line> kept;
  for (Line const& line : lines) {
    int balance = 0;
    unsigned const own = direction_bit(line.theta);
    Band(line, settings.rho / 2 + 1e-3).each_pixel(width, height, [&](std::size_t i, int, int) {
      if (edges[i] != 0) balance += (claimed[i] & own) != 0 ? -1 : 1;
    });
    if (balance < 0) continue;
    kept.push_back(line);
    if (static_cast<int>(kept.size()) == settings.max_lines) break;
    constexpr double near = 0.19;  // Radians.
    unsigned const bits = own | direction_bit(line.theta - near) | direction_bit(line.theta + near);
    auto const claim = [&](std::size_t i, int, int) { claimed[i] |= bits; };
    Band band(line, std::max(settings.rho, 1.0) / 2 + 1.25);
    band.each_pixel(width, height, claim);
    for (int round = 0; round < 4; ++round) band.follow(edges, width, height);
    band.each_pixel(width, height, claim);
  }
  return kept;
}

}  // namespace yoke::hough
