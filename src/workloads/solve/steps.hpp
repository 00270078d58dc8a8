#pragma once

#include "methods.hpp"

// The passes of which the methods consist. Times is one of matrix.hpp's products.
namespace yoke::solve {

struct Unscaled {
  YOKE_INLINE double operator()(Index /*row*/, double value) const { return value; }
  YOKE_INLINE void store(Writes& /*write*/, double* /*scaled*/, Index /*row*/,
                         double /*value*/) const {}
};

struct ByDiagonal {
  YOKE_INLINE double operator()(Index row, double value) const { return inverse[row] * value; }
  YOKE_INLINE void store(Writes& write, double* scaled, Index row, double value) const {
    write(scaled, inverse[row] * value);
  }

  double const* inverse;
};

// v = A p, and the length of the step along p.
template <bool keeps_v = true, class Times>
void project(Exec const& exec, Passes const& passes, Times times, double* v, double const* onto) {
  sum_pass<1, Times::together>(
      exec, "yoke::solve::project", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, Writes& write) {
        double const product = times(i);
        double const term = onto[i] * product;
        if (keeps_v) write(v, product);
        return Sums<1>{{term}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control& control) {
        control.scalars.alpha = control.scalars.rho / sums[0];
        if (!is_usable(control.scalars.alpha)) control.status = Status::stalled;
      });
}

enum class Occasion { iteration, restart, measurement };

template <class Times>
void find_residual(Exec const& exec, Passes const& passes, Times times, double const* b, double* r,
                   Occasion occasion) {
  sum_pass<1, Times::together>(
      exec, "yoke::solve::residual", passes,
      occasion == Occasion::iteration ? Gate::while_running : Gate::always,
      KOKKOS_LAMBDA(Index i, Scalars const&, Writes& write) {
        double const residual = b[i] - times(i);
        write(r, residual);
        return Sums<1>{{residual * residual}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control& control) {
        if (occasion == Occasion::iteration) control.end_iteration(sums[0], true);
        if (occasion == Occasion::restart) control.restart(sums[0]);
        if (occasion == Occasion::measurement) control.true_residual = control.relative(sums[0]);
      });
}

template <class Scale>
void begin_cg(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale) {
  sum_pass<1>(
      exec, "yoke::solve::begin_cg", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, Writes& write) {
        double const p = scale(i, at.r[i]);
        write(at.p, p);
        return Sums<1>{{at.r[i] * p}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control& control) { control.scalars.rho = sums[0]; });
}

// x moves in the pass that reads p anyway, which comes after the verdict.
template <class Scale, class Times>
void end_cg(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale, Times v) {
  constexpr int sums_needed = std::is_same_v<Scale, Unscaled> ? 1 : 2;
  using Both = Sums<sums_needed>;
  sum_pass<sums_needed>(
      exec, "yoke::solve::cg_residual", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const& by, Writes& write) {
        double const r = at.r[i] - by.alpha * v(i);
        Both terms = {{r * r}};
        terms.value[sums_needed - 1] = r * scale(i, r);
        write(at.r, r);
        return terms;
      },
      KOKKOS_LAMBDA(Both const& sums, Control& control) {
        Scalars& by = control.scalars;
        by.beta = sums[sums_needed - 1] / by.rho;
        by.rho = sums[sums_needed - 1];
        control.end_iteration(sums[0], is_usable(by.beta));
        control.owed = control.status != Status::running ? 1 : 0;
      });
  plain_pass(
      exec, "yoke::solve::cg_direction", passes,
      KOKKOS_LAMBDA(Index i, Scalars const& by, Writes& write) {
        double const x = at.x[i] + by.alpha * at.p[i];
        write(at.p, scale(i, at.r[i]) + by.beta * at.p[i]);
        write(at.x, x);
        return Sums<0>{};
      });
}

template <class Scale>
void begin_bicgstab(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale) {
  sum_pass<1>(
      exec, "yoke::solve::begin_bicgstab", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, Writes& write) {
        double const r = at.r[i];
        write(at.p, r);
        write(at.shadow, r);
        scale.store(write, at.y, i, r);
        return Sums<1>{{r * r}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control& control) { control.scalars.rho = sums[0]; });
}

// r becomes the textbooks' s.
template <class Scale>
void take_half_step(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale) {
  plain_pass(
      exec, "yoke::solve::half_step", passes,
      KOKKOS_LAMBDA(Index i, Scalars const& by, Writes& write) {
        double const s = at.r[i] - by.alpha * at.v[i];
        scale.store(write, at.z, i, s);
        write(at.r, s);
        return Sums<0>{};
      });
}

template <class Times>
void stabilise(Exec const& exec, Passes const& passes, Times times, Vectors const& at) {
  sum_pass<2, Times::together>(
      exec, "yoke::solve::stabilise", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, Writes& write) {
        double const t = times(i);
        Sums<2> const terms = {{t * at.r[i], t * t}};
        write(at.t, t);
        return terms;
      },
      KOKKOS_LAMBDA(Sums<2> const& sums, Control& control) {
        control.scalars.omega = is_usable(sums[1]) ? sums[0] / sums[1] : 0;
      });
}

template <class Scale>
void end_bicgstab(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale) {
  sum_pass<2>(
      exec, "yoke::solve::full_step", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const& by, Writes& write) {
        double const x = at.x[i] + (by.alpha * at.y[i] + by.omega * at.z[i]);
        double const r = at.r[i] - by.omega * at.t[i];
        Sums<2> const terms = {{r * r, at.shadow[i] * r}};
        write(at.x, x);
        write(at.r, r);
        return terms;
      },
      KOKKOS_LAMBDA(Sums<2> const& sums, Control& control) {
        Scalars& by = control.scalars;
        by.beta = sums[1] / by.rho * (by.alpha / by.omega);
        by.rho = sums[1];
        control.end_iteration(sums[0], is_usable(by.beta));
      });
  plain_pass(
      exec, "yoke::solve::bicgstab_direction", passes,
      KOKKOS_LAMBDA(Index i, Scalars const& by, Writes& write) {
        double const p = at.r[i] + by.beta * (at.p[i] - by.omega * at.v[i]);
        scale.store(write, at.y, i, p);
        write(at.p, p);
        return Sums<0>{};
      });
}

inline void relax(Exec const& exec, Passes const& passes, Vectors const& at) {
  plain_pass(
      exec, "yoke::solve::relax", passes, KOKKOS_LAMBDA(Index i, Scalars const&, Writes& write) {
        write(at.x, at.x[i] + at.inverse[i] * at.r[i]);
        return Sums<0>{};
      });
}

}  // namespace yoke::solve
