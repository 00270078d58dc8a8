#include "space.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "io/image.hpp"

namespace yoke::hough {

double Space::bins_for(int width, int height, LineSettings const& settings) {
  if (settings.convention == Convention::skimage) {
    return 2 * std::ceil(std::sqrt(1.0 * width * width + 1.0 * height * height) / settings.rho) + 1;
  }
  float const bins =
      static_cast<float>(2 * (width + height) + 1) / static_cast<float>(settings.rho);
  return std::max(std::nearbyint(bins), 1.0F);
}

Space::Space(int width, int height, LineSettings const& settings)
    : convention(settings.convention),
      rho_step(settings.rho),
      theta_step((settings.theta_max - settings.theta_min) / settings.angles) {
  double const needed = bins_for(width, height, settings);
  if (std::min(width, height) < 1 || std::max(width, height) > io::ImageSize::max_side ||
      !(needed * settings.angles <= max_cells)) {
    throw std::invalid_argument(
        "a Hough transform needs 1 to 32768 pixels a side, and at most 2^30 cells");
  }
  bins = static_cast<int>(needed);
  zero = (bins - 1) / 2;
  // OpenCV votes at angles found by repeated addition, but reports first + angle * step.
  auto const first = static_cast<float>(settings.theta_min);
  auto const step = static_cast<float>(theta_step);
  double const per_bin = 1 / static_cast<float>(rho_step);
  float added = first;
  for (int angle = 0; angle < settings.angles; ++angle, added += step) {
    if (convention == Convention::opencv) {
      thetas.push_back(first + static_cast<float>(angle) * step);
      normals.push_back(static_cast<float>(std::cos(double{added}) * per_bin));
      normals.push_back(static_cast<float>(std::sin(double{added}) * per_bin));
    } else {
      thetas.push_back(angle * theta_step + settings.theta_min);
      normals.push_back(std::cos(thetas.back()) / rho_step);
      normals.push_back(std::sin(thetas.back()) / rho_step);
    }
  }
}

double Space::rho(int bin) const {
  if (convention == Convention::skimage) return (bin - zero) * rho_step;
  return static_cast<float>(bin - zero) * static_cast<float>(rho_step);
}

}  // namespace yoke::hough
