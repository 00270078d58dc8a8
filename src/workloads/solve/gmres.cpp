#include "gmres.hpp"

#include "core/huge_pages.hpp"
#include "product.hpp"

namespace yoke::solve {
namespace {

using State = Gmres::State;

constexpr int block_size = Passes::most_sums;

// Relative to the entries of W A C, which are about 1.
constexpr double negligible = 1e-15;

// The basis vectors that one pass reads. Those past `count` repeat the last, with coefficient 0.
struct Block {
  Block(State const& state, int from, int end) : first(from), count(end - from) {
    for (int k = 0; k < block_size; ++k) vectors[k] = state.vector(std::min(first + k, end - 1));
  }

  int first, count;
  double const* vectors[block_size] = {};
};

// The padding keeps the basis vectors out of the same cache sets.
Index pitch_for(int rows) { return round_up(rows, 512) + 72; }
Index triangle_size(Index length) { return length * (length + 1) / 2; }
Index list_size(Index length) { return length + 1 + block_size; }

void find_coefficients(Exec const& exec, Passes const& passes, State const& state,
                       Block const& block, int step, bool again) {
  double const* const next = state.vector(step + 1);
  double* const column = state.column(step);
  double* const coefficients = state.coefficients;
  sum_pass<block_size, 2>(
      exec, "yoke::solve::gmres_coefficients", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites&) {
        Sums<block_size> terms = {};
        for (int k = 0; k < block_size; ++k) terms.value[k] = block.vectors[k][i] * next[i];
        return terms;
      },
      KOKKOS_LAMBDA(Sums<block_size> const& sums, Control&) {
        for (int k = 0; k < block_size; ++k) {
          int const row = block.first + k;
          coefficients[row] = k < block.count ? sums[k] : 0;
          if (k < block.count) column[row] = again ? column[row] + sums[k] : sums[k];
        }
      });
}

void subtract(Exec const& exec, Passes const& passes, Gate gate, State const& state,
              Block const& block, double* from) {
  double const* const coefficients = state.coefficients + block.first;
  sum_pass<0, 2>(
      exec, "yoke::solve::gmres_subtract", passes, gate,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        double value = from[i];
        for (int k = 0; k < block_size; ++k) value -= coefficients[k] * block.vectors[k][i];
        write(from, value);
        return Sums<0>{};
      },
      NoFinish());
}

// Applies Givens rotations to the step's Hessenberg column, whose subdiagonal entry is `below`.
YOKE_INLINE void rotate(State const& state, int step, double below, Control& control) {
  double* const column = state.column(step);
  double diagonal = column[0];
  for (int k = 0; k < step; ++k) {
    double const next = column[k + 1];
    column[k] = state.cosines[k] * diagonal + state.sines[k] * next;
    diagonal = state.cosines[k] * next - state.sines[k] * diagonal;
  }
  // A singular matrix can give a zero pivot. A tiny one instead sends x along the null vector,
  // where Iteration::diagnose() detects it.
  bool const exhausted = below <= negligible;
  if (exhausted && fabs(diagonal) < negligible) diagonal = negligible;
  double const pivot = column[step] = sqrt(diagonal * diagonal + below * below);
  state.cosines[step] = diagonal / pivot;
  state.sines[step] = below / pivot;
  state.rotated[step + 1] = -state.sines[step] * state.rotated[step];
  state.rotated[step] *= state.cosines[step];
  double const estimate = fabs(state.rotated[step + 1]) / control.rhs_norms.scaled;
  control.scalars.alpha = 1 / below;
  control.end_iteration({estimate, estimate}, !exhausted && step + 1 < state.length);
}

void end_step(Exec const& exec, Passes const& passes, State const& state, int step) {
  double const* const next = state.vector(step + 1);
  sum_pass<1>(
      exec, "yoke::solve::gmres_rotate", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites&) {
        return Sums<1>{{next[i] * next[i]}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control& control) {
        rotate(state, step, sqrt(sums[0]), control);
      });
}

void begin_cycle(Exec const& exec, Passes const& passes, State const& state) {
  Gmres::Borrowed const at = state.at;
  double* const first = state.vector(0);
  double* const rotated = state.rotated;
  sum_pass<1>(
      exec, "yoke::solve::begin_gmres", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        double const r = weighted(at.weights, i, at.input[i]);
        write(at.origin, at.x[i]);
        write(first, r);
        return Sums<1>{{r * r}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control& control) {
        rotated[0] = sqrt(sums[0]);
        control.scalars.alpha = 1 / rotated[0];
        if (!is_usable(control.scalars.alpha)) control.status = Status::stalled;
      });
}

void normalise(Exec const& exec, Passes const& passes, State const& state, int k) {
  double* const vector = state.vector(k);
  double* const input = state.at.input;
  double const* const columns = state.columns;
  plain_pass(
      exec, "yoke::solve::gmres_normalise", passes,
      KOKKOS_LAMBDA(Index i, Scalars const& by, DeferredWrites& write) {
        double const value = by.alpha * vector[i];
        write(input, columns[i] * value);
        write(vector, value);
        return Sums<0>{};
      });
}

// Back substitution. It also clears x, in which the basis vectors are then added up.
void solve_triangle(Exec const& exec, Passes const& passes, State const& state, int most_steps) {
  double* const x = state.at.x;
  sum_pass<1>(
      exec, "yoke::solve::gmres_triangle", passes, Gate::always,
      KOKKOS_LAMBDA(Index, Scalars const&, DeferredWrites& write) {
        write(x, 0.0);
        return Sums<1>{};
      },
      KOKKOS_LAMBDA(Sums<1> const&, Control& control) {
        int const steps = control.iteration - control.restarted;
        double* const y = state.coefficients;
        for (int k = 0; k < most_steps + block_size; ++k) y[k] = k < steps ? state.rotated[k] : 0;
        for (int k = steps - 1; k >= 0; --k) {
          double const* const column = state.column(k);
          double const value = y[k] /= column[k];
          for (int row = 0; row < k; ++row) y[row] -= value * column[row];
        }
      });
}

void scale_step(Exec const& exec, Passes const& passes, State const& state) {
  double* const x = state.at.x;
  double const* const columns = state.columns;
  queue_rows(
      exec, "yoke::solve::gmres_scale_step", passes, Gate::always, x,
      KOKKOS_LAMBDA(Index i) { return columns[i] * x[i]; });
}

void add_origin(Exec const& exec, Passes const& passes, State const& state, double const* step) {
  Gmres::Borrowed const at = state.at;
  queue_rows(
      exec, "yoke::solve::gmres_solution", passes, Gate::always, at.x,
      KOKKOS_LAMBDA(Index i) { return at.origin[i] - step[i]; });
}

}  // namespace

Gmres::Gmres(Exec const& exec, Passes const& passes, Borrowed const& borrowed, int length,
             std::vector<double> const& columns)
    : exec_(exec),
      passes_(passes),
      basis_(
          in_huge_pages<double>(exec, "yoke::solve::basis", pitch_for(passes.rows) * (length + 1))),
      columns_(copied(exec, "yoke::solve::column_weights", columns)),
      small_(labelled(exec, "yoke::solve::least_squares"),
             triangle_size(length) + 4 * list_size(length)) {
  auto const list = [&](int k) {
    return small_.data() + triangle_size(length) + k * list_size(length);
  };
  state_ = {borrowed,      length,          pitch_for(passes.rows),
            basis_.data(), columns_.data(), small_.data(),
            list(0),       list(1),         list(2),
            list(3)};
}

void Gmres::begin() const {
  begin_cycle(exec_, passes_, state_);
  normalise(exec_, passes_, state_, 0);
}

void Gmres::queue_step(DeviceOperator const& matrix, int step) const {
  int const end = step + 1;
  double* const next = state_.vector(end);
  double const* const input = preconditioned(Gate::while_running, state_.at.input);
  store_product(exec_, passes_, Gate::while_running, matrix.times(exec_, input, state_.at.spare),
                state_.at.weights, next);
  for (bool const again : {false, true}) {
    for (int first = 0; first < end; first += block_size)
      find_coefficients(exec_, passes_, state_, Block(state_, first, end), step, again);
    for (int first = 0; first < end; first += block_size)
      subtract(exec_, passes_, Gate::while_running, state_, Block(state_, first, end), next);
  }
  end_step(exec_, passes_, state_, step);
  normalise(exec_, passes_, state_, end);
}

void Gmres::update_solution(int steps) const {
  if (steps == 0) return;
  solve_triangle(exec_, passes_, state_, steps);
  for (int first = 0; first < steps; first += block_size)
    subtract(exec_, passes_, Gate::always, state_, Block(state_, first, steps), state_.at.x);
  scale_step(exec_, passes_, state_);
  add_origin(exec_, passes_, state_, preconditioned(Gate::always, state_.at.x));
}

double const* Gmres::preconditioned(Gate gate, double const* in) const {
  if (state_.at.multigrid == nullptr) return in;
  state_.at.multigrid->queue(gate, in, state_.at.cycled);
  return state_.at.cycled;
}

}  // namespace yoke::solve
