#pragma once

#include <vector>

#include "yoke/workloads/hough.hpp"

namespace yoke::hough {

// The accumulator's axes and the trigonometric tables for voting. They are computed on the host, so
// that they match the sines and cosines of OpenCV and scikit-image.
struct Space {
  static constexpr double max_cells = 1 << 30;

  // Returns the number of rho bins, as a double because it may exceed max_cells.
  static double bins_for(int width, int height, LineSettings const& settings);

  Space(int width, int height, LineSettings const& settings);

  [[nodiscard]] double rho(int bin) const;
  [[nodiscard]] int angles() const { return static_cast<int>(thetas.size()); }

  Convention convention;
  double rho_step, theta_step;
  int bins;
  int zero;  // The bin of rho = 0.
  std::vector<double> thetas;
  std::vector<double> normals;  // (angle, 2): the cosine and the sine, divided by rho_step.
};

}  // namespace yoke::hough
