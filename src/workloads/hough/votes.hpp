#pragma once

#include "points.hpp"
#include "space.hpp"
#include "yoke/core/math.hpp"

namespace yoke::hough {

// Maps a pixel to its bin at one angle, counted from rho = 0. A fused multiply-add would round
// differently and move votes.
template <class Real>
struct Normal {
  Real cos, sin;

  [[nodiscard]] YOKE_INLINE int bin(Real x, Real y) const {
    Real const rho = x * cos + y * sin;
    if constexpr (std::is_same_v<Real, float>) {
      // Adding 1.5 * 2^23 leaves rho, rounded half to even, in the low bits of the sum.
      constexpr float rounder = 12582912.0F;
      return math::bit_cast<int>(rho + rounder) - math::bit_cast<int>(rounder);
    } else {
      return static_cast<int>(rho + copysign(0.5, rho));
    }
  }
};

// What a voting kernel needs.
struct VotingViews {
  VotingViews(Exec const& exec, Space const& space, int image_width)
      : accumulator(labelled(exec, "yoke::hough::accumulator"), space.angles(), space.bins),
        normals(labelled(exec, "yoke::hough::normals"), space.angles(), 2),
        convention(space.convention),
        zero(space.zero),
        width(image_width),
        bins_per_pixel(1 / space.rho_step) {
    to_device(exec, normals, space.normals);
  }

  template <class Real>
  [[nodiscard]] YOKE_INLINE Normal<Real> normal(int angle) const {
    return {static_cast<Real>(normals(angle, 0)), static_cast<Real>(normals(angle, 1))};
  }

  DeviceMatrix<int> accumulator;  // (angle, rho)
  DeviceMatrix<double> normals;
  Convention convention;
  int zero, width;
  double bins_per_pixel;
};

constexpr int pair = 2;  // This many angles share each load of a point.

struct Reach {
  int first, last;
};

// Returns the bins that a band can vote for. Rounding is monotonic, so its corners suffice.
template <class Real>
YOKE_INLINE Reach reach(VotingViews const& voting, Points const& points,
                        Normal<Real> const& normal) {
  auto const right = static_cast<Real>(voting.width - 1);
  auto const top = static_cast<Real>(points.band_first);
  auto const bottom = static_cast<Real>(points.band_first + points.band_rows - 1);
  return {voting.zero + normal.bin(normal.cos < 0 ? right : 0, normal.sin < 0 ? bottom : top),
          voting.zero + normal.bin(normal.cos < 0 ? 0 : right, normal.sin < 0 ? top : bottom)};
}

// Both add the points' votes to the accumulator, dropping any outside its range. A team counts in a
// scratch copy of two rows, while a CPU core updates the rows directly, since they fit in cache.
void vote_by_teams(Exec const& exec, VotingViews const& voting, Points const& points);
void vote_by_cores(Exec const& exec, VotingViews const& voting, Points const& points);

}  // namespace yoke::hough
