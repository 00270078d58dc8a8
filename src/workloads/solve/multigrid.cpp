#include "multigrid.hpp"

#include "aggregation.hpp"

namespace yoke::solve {
namespace {

constexpr int most_dense_rows = 100;

// Two Jacobi steps with these weights make a Chebyshev polynomial. It damps the eigenvalues that
// the next level cannot represent, and since rows are scaled by their sums, no eigenvalue is
// above 1.
struct Weights {
  double first, second;
};
constexpr Weights after_halving = {2.778, 1.123};      // For eigenvalues from 1/4 on.
constexpr Weights after_aggregation = {4.314, 1.152};  // From 1/10 on.

constexpr double grid_inverse_row_sum = 1.0 / 8;

// A weight that is the same for all rows, or differs by `inverse`.
template <bool uniform>
struct Gain {
  YOKE_INLINE double operator()(Index row) const {
    return uniform ? weight : weight * inverse[row];
  }

  double weight;
  double const* inverse;
};

template <class Scale>
struct FirstStep {
  YOKE_INLINE double operator()(Index row) const { return scale(row) * rhs[row]; }

  Scale scale;
  double const* rhs;
};

template <class Times>
struct Residual {
  YOKE_INLINE double operator()(Index row) const { return rhs[row] - times(row); }

  Times times;
  double const* rhs;
};

template <class Times, class Scale>
struct JacobiStep {
  YOKE_INLINE double operator()(Index row) const { return from[row] + scale(row) * residual(row); }

  Residual<Times> residual;
  Scale scale;
  double const* from;
};

template <class Transfer>
struct Corrected {
  YOKE_INLINE double operator()(Index row) const { return from[row] + transfer(row); }

  Transfer transfer;
  double const* from;
};

template <class Times>
void queue_step(Exec const& exec, Passes const& passes, Gate gate, Residual<Times> const& residual,
                double weight, double const* inverse, double const* from, double* to) {
  using Scale = Gain<std::is_same_v<Times, StencilProduct>>;
  queue_rows<Times::together>(exec, "yoke::solve::smooth", passes, gate, to,
                              JacobiStep<Times, Scale>{residual, {weight, inverse}, from});
}

template <int count>
GridTransfer<count> transfer_of(DeviceVector<AxisWeights<count>> const& axis, double const* in,
                                int other_side) {
  return {in, axis.data(), static_cast<std::uint32_t>(axis.size()), other_side};
}

}  // namespace

Multigrid::Multigrid(Exec const& exec, System const& system, DeviceOperator const& matrix,
                     Passes const& passes)
    : exec_(exec) {
  system.grid > 0 ? halve_grid(system.grid, passes) : aggregate(system, matrix, passes);
}

Multigrid::Level& Multigrid::add_level(Passes passes, int rows, DeviceOperator matrix) {
  passes.rows = rows;
  passes.rounds = Passes::rounds_for(rows);
  passes.chunks = Passes::chunks_for(rows);
  Level& level = levels_.emplace_back(Level{passes, std::move(matrix)});
  level.memory = allocate_padded(exec_, rows, level.matrix.reach(),
                                 {&level.first, &level.second, &level.spare});
  return level;
}

// In two dimensions the stencil is the same on every grid, as it is not divided by h^2.
void Multigrid::halve_grid(int side, Passes const& passes) {
  for (System grid;; side /= 2) {
    grid.grid = side;
    Level& level = add_level(passes, side * side, DeviceOperator(exec_, grid, Product::fused));
    if (side * side <= most_dense_rows) {
      inverse_ = dense_inverse(exec_, {on_device(exec_, assembled(grid).matrix), {}});
      return;
    }
    level.grid_restriction =
        copied(exec_, "yoke::solve::restriction", axis_weights<4>(side / 2, side));
    level.grid_prolongation =
        copied(exec_, "yoke::solve::prolongation", axis_weights<2>(side, side / 2));
  }
}

void Multigrid::aggregate(System const& system, DeviceOperator const& matrix,
                          Passes const& passes) {
  LevelMatrix fine = {matrix.rows().rows() > 0 ? matrix.rows() : on_device(exec_, system.matrix),
                      {}};
  while (true) {
    int const rows = fine.rows.rows();
    Level& level = add_level(passes, rows, levels_.empty() ? matrix : DeviceOperator(fine.rows));
    if (rows <= most_dense_rows) {
      inverse_ = dense_inverse(exec_, fine);
      return;
    }
    level.inverse = inverse_row_sums(exec_, fine);
    auto const next = coarsen(exec_, fine);
    exec_.fence();  // The fine matrix may be freed next.
    if (!next) return;
    level.restriction = next->restriction;
    level.prolongation = next->prolongation;
    fine = next->coarse;
  }
}

void Multigrid::cycle(Gate gate, std::size_t depth, double const* in, double* out) const {
  Level const& level = levels_[depth];
  Passes const& passes = level.passes;
  bool const last = depth + 1 == levels_.size();
  if (last && inverse_.rows() > 0)
    return queue_rows<1>(exec_, "yoke::solve::coarsest", passes, gate, out, inverse_.times(in));

  double const* const inverse = level.inverse.data();
  bool const on_grid = level.inverse.size() == 0;
  Weights const weights = on_grid ? after_halving : after_aggregation;
  double const factor = on_grid ? grid_inverse_row_sum : 1;
  auto const with_residual = [&](double const* of, auto const& use) {
    std::visit(
        [&](auto times) {
          use(Residual<decltype(times)>{times, in});
        },
        level.matrix.times(exec_, of, level.spare));
  };
  auto const smooth = [&](double weight, double const* from, double* to) {
    with_residual(from, [&](auto residual) {
      queue_step(exec_, passes, gate, residual, factor * weight, inverse, from, to);
    });
  };
  auto const start = [&](auto scale) {
    queue_rows(exec_, "yoke::solve::smooth_zero", passes, gate, level.first,
               FirstStep<decltype(scale)>{scale, in});
  };

  on_grid ? start(Gain<true>{factor * weights.first, inverse})
          : start(Gain<false>{weights.first, inverse});
  smooth(weights.second, level.first, level.second);
  if (!last) {
    with_residual(level.second, [&](auto residual) {
      queue_rows<decltype(residual.times)::together>(exec_, "yoke::solve::level_residual", passes,
                                                     gate, level.first, residual);
    });
    correct(gate, depth);
  }
  smooth(weights.first, level.second, level.first);
  smooth(weights.second, level.first, out);
}

// Solves on the next level for the residual in `first`, and adds the result to `second`.
void Multigrid::correct(Gate gate, std::size_t depth) const {
  Level const& level = levels_[depth];
  Level const& next = levels_[depth + 1];
  auto const through = [&](auto restriction, auto prolongation) {
    queue_rows<1>(exec_, "yoke::solve::restrict", next.passes, gate, next.spare, restriction);
    cycle(gate, depth + 1, next.spare, next.second);
    queue_rows<1>(exec_, "yoke::solve::prolong", level.passes, gate, level.second,
                  Corrected<decltype(prolongation)>{prolongation, level.second});
  };
  if (int const side = level.grid_prolongation.extent_int(0); side > 0) {
    through(transfer_of(level.grid_restriction, level.first, side),
            transfer_of(level.grid_prolongation, next.second, side / 2));
  } else {
    through(level.restriction.times(level.first), level.prolongation.times(next.second));
  }
}

}  // namespace yoke::solve
