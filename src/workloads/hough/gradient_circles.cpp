// Edge pixels vote along their gradients (Kimme, Ballard and Sklansky, 1975), and each peak is
// then fitted and checked against the image.
#include <algorithm>
#include <cmath>

#include "append_list.hpp"
#include "circle_fit.hpp"
#include "config.hpp"
#include "points.hpp"
#include "sobel.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::hough {
namespace {

// A 7 x 7 binomial blur with a replicated border, close to a Gaussian with a sigma of 1.2 pixels.
void blur(Exec const& exec, Pixels const& grey, DeviceMatrix<std::uint8_t> const& smooth) {
  int const height = grey.extent_int(0);
  int const width = grey.extent_int(1);
  DeviceMatrix<std::uint16_t> const rows(labelled(exec, "yoke::hough::blurred_rows"), height,
                                         width);
  Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>> const pixels(exec, 0, height * width);
  Kokkos::parallel_for(
      "yoke::hough::blur_rows", pixels, KOKKOS_LAMBDA(int i) {
        int const x = i % width;
        auto const pair = [&](int d) {
          return grey.data()[i - (d < x ? d : x)] +
                 grey.data()[i + (x + d < width ? d : width - 1 - x)];
        };
        rows.data()[i] = 10 * pair(0) + 15 * pair(1) + 6 * pair(2) + pair(3);
      });
  Kokkos::parallel_for(
      "yoke::hough::blur_columns", pixels, KOKKOS_LAMBDA(int i) {
        int const y = i / width;
        auto const pair = [&](int d) {
          return rows.data()[i - (d < y ? d : y) * width] +
                 rows.data()[i + (y + d < height ? d : height - 1 - y) * width];
        };
        smooth.data()[i] = (10 * pair(0) + 15 * pair(1) + 6 * pair(2) + pair(3) + 2048) / 4096;
      });
}

Smoothed with_gradients(Exec const& exec, Pixels const& smooth) {
  int const width = smooth.extent_int(1);
  DeviceMatrix<StoredGradient> const gradients(labelled(exec, "yoke::hough::gradients"),
                                               smooth.extent(0), width);
  Kokkos::parallel_for(
      "yoke::hough::store_gradients",
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<int>>(exec, 0, static_cast<int>(smooth.size())),
      KOKKOS_LAMBDA(int i) {
        Gradient const g = gradient(smooth, i % width, i / width);
        gradients.data()[i] = {static_cast<std::int16_t>(g.x), static_cast<std::int16_t>(g.y)};
      });
  return {smooth, gradients};
}

// The accumulator grid for one radius. Errors in gradient direction and in roundness grow with the
// radius, so the cell size does too.
struct Layer {
  Layer(float its_radius, int width, int height)
      : radius(its_radius),
        cell(std::max(its_radius / 16, 1.0F)),
        columns(static_cast<int>(width / cell) + 3),
        rows(static_cast<int>(height / cell) + 3) {}

  // Counts the cells of one plane, including a one-cell margin. Each polarity has its own plane.
  [[nodiscard]] YOKE_INLINE Index cells() const { return Index{columns} * rows; }

  float radius, cell;
  int columns, rows;
};

void vote(Exec const& exec, Smoothed const& smooth, Points const& points, Index count, Layer layer,
          DeviceVector<int> const& votes) {
  Kokkos::deep_copy(exec, Kokkos::subview(votes, std::pair(Index{0}, 2 * layer.cells())), 0);
  auto const packed = points.packed;
  Kokkos::parallel_for(
      "yoke::hough::vote_along_gradients", Range(exec, 0, count), KOKKOS_LAMBDA(Index i) {
        int const x = x_of(packed(i));
        int const y = y_of(packed(i));
        StoredGradient const g = smooth.gradients(y, x);
        float const scale = layer.radius / sqrtf(static_cast<float>(g.x * g.x + g.y * g.y));
        for (int plane = 0; plane < 2; ++plane) {
          float const along = plane == 0 ? scale : -scale;
          int const column = static_cast<int>(floorf((x + along * g.x) / layer.cell + 1.5F));
          int const row = static_cast<int>(floorf((y + along * g.y) / layer.cell + 1.5F));
          if (column >= 0 && column < layer.columns && row >= 0 && row < layer.rows)
            Kokkos::atomic_add(&votes(plane * layer.cells() + Index{row} * layer.columns + column),
                               1);
        }
      });
}

// Sums the votes in the 3 x 3 block around a cell, which must not be in the margin.
YOKE_INLINE int around(int const* cell, int columns) {
  int sum = 0;
  for (int row = -1; row <= 1; ++row)
    sum += cell[row * columns - 1] + cell[row * columns] + cell[row * columns + 1];
  return sum;
}

void add_peaks(Exec const& exec, DeviceVector<int const> const& votes, Layer layer, int least,
               AppendList<Outline> const& peaks) {
  Kokkos::parallel_for(
      "yoke::hough::circle_peaks",
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<unsigned>>(
          exec, 0, 2U * (layer.rows - 2) * (layer.columns - 2)),
      KOKKOS_LAMBDA(unsigned i) {
        int const column = static_cast<int>(i % (layer.columns - 2)) + 1;
        int const line = static_cast<int>(i / (layer.columns - 2));
        int const plane = line < layer.rows - 2 ? 0 : 1;
        int const row = line - plane * (layer.rows - 2) + 1;
        int const* const cell = &votes(plane * layer.cells() + Index{row} * layer.columns + column);
        int const here = around(cell, layer.columns);
        if (here < least) return;
        for (int other = 0; other < 9; ++other) {
          int const dx = other % 3 - 1;
          int const dy = other / 3 - 1;
          if (column + dx < 1 || column + dx > layer.columns - 2 || row + dy < 1 ||
              row + dy > layer.rows - 2)
            continue;
          // Among equal neighbours, the first in row-major order wins.
          if (around(cell + dy * layer.columns + dx, layer.columns) + (other < 4 ? 1 : 0) > here)
            return;
        }
        peaks.add({(column - 1) * layer.cell, (row - 1) * layer.cell, layer.radius, 2 * plane - 1});
      });
}

// A short outline fits clutter by chance more easily than a long one.
YOKE_INLINE float needed_coverage(float asked, float radius) {
  float const chance = 4 / radius;
  return asked + (1 - asked) * (chance < 0.7F ? chance : 0.7F);
}

// Refines each candidate outline in place. Rejected candidates keep a coverage of 0.
void fit(Exec const& exec, Smoothed const& smooth, DeviceVector<Outline> const& outlines,
         float coverage, float least) {
  Kokkos::parallel_for(
      "yoke::hough::fit_circles", uneven(exec, static_cast<Index>(outlines.size()), 16),
      KOKKOS_LAMBDA(Index i) {
        Outline outline = outlines(i);
        float const start = outline.radius;
        float const close = 0.8F + 0.012F * start;
        float const needed = needed_coverage(coverage, start);
        for (int round = 0; round < 7; ++round) {
          float const wide = round < 2 ? 1 + 0.07F * start : round < 4 ? 1 + 0.035F * start : close;
          float const met = refit(smooth, outline, {wide, round < 4 ? 0.4F : 0.3F, least}, 1);
          if (met < 0.45F * needed || !(fabsf(outline.radius - start) < 0.4F * start)) return;
        }
        // The ovality is half the difference between the axes, divided by their mean.
        float const oval =
            sqrtf(outline.oval_cos * outline.oval_cos + outline.oval_sin * outline.oval_sin) /
            outline.radius;
        if (oval > 0.11F) return;
        measure(smooth, outline, {close, 0.22F, least});
        // Almost any curved arc fits some strong oval, so such an outline must be nearly complete.
        if (oval > 0.06F && outline.coverage < 0.8F) return;
        if (outline.coverage >= needed_coverage(coverage, outline.radius)) outlines(i) = outline;
      });
}

}  // namespace

std::vector<Circle> find_circles_by_gradient(Exec const& exec, Pixels const& grey,
                                             CircleSettings const& settings,
                                             EdgeSettings const& edge_settings) {
  io::Deck::check(settings);
  io::Deck::check(edge_settings);
  int const height = grey.extent_int(0);
  int const width = grey.extent_int(1);
  DeviceMatrix<std::uint8_t> const smooth(labelled(exec, "yoke::hough::smooth"), height, width);
  DeviceMatrix<std::uint8_t> const edges(labelled(exec, "yoke::hough::smooth_edges"), height,
                                         width);
  blur(exec, grey, smooth);
  // The blur halves a step's gradient. Fainter edges may vote too, since each circle is checked.
  double const least = edge_settings.canny_low / 4;
  canny(exec, smooth, edges, least, edge_settings.canny_high / 4);
  Index const count = count_edges(exec, edges);
  Points points(exec, count, height);
  points.gather(exec, edges, 0, height);

  std::vector<Layer> layers = {Layer(settings.min_radius, width, height)};
  // A circle centred in the image has no edge in it if its radius exceeds the diagonal.
  double const largest = std::min<double>(settings.max_radius, std::hypot(width, height));
  while (layers.back().radius < largest)
    layers.emplace_back(layers.back().radius + layers.back().cell, width, height);
  DeviceVector<int> const votes(labelled(exec, "yoke::hough::circle_votes"), 2 * layers[0].cells());
  Smoothed const smoothed = with_gradients(exec, smooth);
  auto const coverage = static_cast<float>(settings.coverage);
  AppendList<Outline> peaks(exec);
  std::vector<Outline> outlines;
  for (Layer const& layer : layers) {
    throw_if_stopped();
    vote(exec, smoothed, points, count, layer, votes);
    // Noise and touching discs can move most of a true circle's votes out of its 3 x 3 block, so
    // the threshold is low. The second term is the mean count that clutter adds to a block.
    double const enough = 0.3 * needed_coverage(coverage, layer.radius) * 2 * pi * layer.radius +
                          9.0 * count / layer.cells();
    auto const found = peaks.collect(exec, [&](AppendList<Outline> const& list) {
      add_peaks(exec, votes, layer, std::max(static_cast<int>(enough), 3), list);
    });
    fit(exec, smoothed, found, coverage, static_cast<float>(least));
    transfer::check_launches();
    for (Outline const& outline : to_host(exec, found)) {
      if (outline.coverage > 0) outlines.push_back(outline);
    }
  }
  return distinct_circles(std::move(outlines), settings, edge_settings.stroke_width, width, height);
}

}  // namespace yoke::hough
