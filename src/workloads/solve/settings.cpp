#include <algorithm>

#include "config.hpp"

namespace yoke::solve {

void declare(io::Deck& deck, Settings& settings) {
  deck.bind("solve.restart", settings.restart, {0, 100'000},
            "Steps in a cycle of gmres; 0: from 30 to 2048, by the size.");
  deck.bind("solve.tolerance", settings.tolerance, {0, 1},
            "Of |b - A x| / |b|, which is confirmed on the true residual.");
  deck.bind_choice("solve.product", settings.product, {"auto", "fused", "library"},
                   "Who multiplies by the matrix: yoke's kernels, or Kokkos Kernels.");
  Saving& saving = settings.saving;
  deck.bind("solve.save_every", saving.every, {0, most_iterations},
            "Iterations between frames; 0: no frames.");
  deck.bind_choice("solve.save", saving.statistics, {"values", "statistics"},
                   "What a frame holds.");
  deck.bind_choice("solve.precision", saving.single_precision, {"float64", "float32"},
                   "Of a frame's values.");
  deck.bind("solve.stride", saving.stride, {1, io::SparseMatrix::max_rows},
            "Rows between a frame's values; on a grid, along both axes.");
  std::vector<double> shares = saving.quantiles.empty() ? std::vector{0.5} : saving.quantiles;
  deck.bind("solve.quantiles", shares, {0, 1}, "Among the statistics, after the median.");
  for (double const share : shares) {
    if (share != 0.5 && std::count(saving.quantiles.begin(), saving.quantiles.end(), share) == 0)
      saving.quantiles.push_back(share);
  }
  deck.bind("solve.ring", settings.ring, {1, 256},
            "Transfers under way at once. Changes no result.", io::OnResume::free);
  deck.bind("solve.overlap", settings.overlap,
            "Off, the host waits for every iteration and its frame. Changes no result.",
            io::OnResume::free);
}

}  // namespace yoke::solve
