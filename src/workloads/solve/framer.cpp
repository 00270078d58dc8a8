#include "framer.hpp"

#include "schedule.hpp"

namespace yoke::solve {
namespace {

// Which values of x go in a frame. Without a grid, x is treated as a grid of one line.
struct Sampling {
  int width, line, pitch, stride;
};

template <class Real>
void sample(Exec const& exec, Sampling by, double const* x, Real* frame) {
  constexpr int run = schedule::sampled_run;
  Kokkos::parallel_for(
      "yoke::solve::sample", by_argument(Range(exec, 0, math::divide_up(by.width, run))),
      KOKKOS_LAMBDA(Index task) {
        int const first = static_cast<int>(task) * run;
        int const end = first + run < by.width ? first + run : by.width;
        if (by.stride == 1) {
          for (int i = first; i < end; ++i) frame[i] = static_cast<Real>(x[i]);
          return;
        }
        for (int i = first; i < end; ++i)
          frame[i] = static_cast<Real>(x[(i / by.line * by.pitch + i % by.line) * by.stride]);
      });
}

enum Statistic { mean = 2, deviation = 3 };

void find_moments(Exec const& exec, Passes const& passes, double const* x, double* frame) {
  double const rows = passes.rows;
  sum_pass<1>(
      exec, "yoke::solve::mean", passes, Gate::always,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites&) { return Sums<1>{{x[i]}}; },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control&) { frame[mean] = sums[0] / rows; });
  sum_pass<1>(
      exec, "yoke::solve::deviation", passes, Gate::always,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites&) {
        return Sums<1>{{(x[i] - frame[mean]) * (x[i] - frame[mean])}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control&) { frame[deviation] = sqrt(sums[0] / rows); });
}

}  // namespace

Framer make_framer(Exec const& exec, System const& system, Saving const& saving,
                   Passes const& passes, double const* x) {
  if (saving.statistics) {
    std::vector<double> shares = {0, 1, 0, 0, 0.5};  // The mean and deviation replace two of these.
    shares.insert(shares.end(), saving.quantiles.begin(), saving.quantiles.end());
    return [=, quantiles = Quantiles(exec, system.rows(), shares)](void* frame) {
      quantiles.select(exec, x, static_cast<double*>(frame));
      find_moments(exec, passes, x, static_cast<double*>(frame));
    };
  }
  int const width = saving.width(system);
  Sampling const by{width, system.grid > 0 ? math::divide_up(system.grid, saving.stride) : width,
                    system.grid, saving.stride};
  if (saving.single_precision)
    return [=](void* frame) { sample(exec, by, x, static_cast<float*>(frame)); };
  return [=](void* frame) { sample(exec, by, x, static_cast<double*>(frame)); };
}

}  // namespace yoke::solve
