#pragma once

#include <vector>

#include "yoke/workloads/hough.hpp"

namespace yoke::hough {

// The accumulator's axes and the tables that fill it. They are made on the host, whose sines the
// peers use too.
struct Space {
  static constexpr double max_cells = 1 << 30;

  // May be past max_cells.
  static double bins_for(int width, int height, LineSettings const& settings);

  Space(int width, int height, LineSettings const& settings);

  [[nodiscard]] double rho(int bin) const;
  [[nodiscard]] int angles() const { return static_cast<int>(thetas.size()); }

  Convention convention;
  double rho_step, theta_step;
  int bins;
  int zero;  // The bin of rho = 0.
  std::vector<double> thetas;
  std::vector<double> normals;  // (angle, 2): cosine and sine over the step of rho.
};

}  // namespace yoke::hough
