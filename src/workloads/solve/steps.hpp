#pragma once

#include "methods.hpp"

// The passes of CG (Hestenes and Stiefel, 1952), BiCGStab (van der Vorst, 1992) and the other
// methods. Times is one of matrix.hpp's products.
namespace yoke::solve {

struct Unscaled {
  YOKE_INLINE double operator()(Index /*row*/, double value) const { return value; }
  YOKE_INLINE void store(DeferredWrites& /*write*/, double* /*scaled*/, Index /*row*/,
                         double /*value*/) const {}
};

struct ByDiagonal {
  YOKE_INLINE double operator()(Index row, double value) const { return inverse[row] * value; }
  YOKE_INLINE void store(DeferredWrites& write, double* scaled, Index row, double value) const {
    write(scaled, inverse[row] * value);
  }

  double const* inverse;
};

// These weight the rows in a residual's norm. With unit weights, one sum serves for both norms.
struct UnitWeights {
  static constexpr int sums = 1;
  YOKE_INLINE double operator()(Index /*row*/, double value) const { return value; }
};

struct Weighted {
  static constexpr int sums = 2;
  YOKE_INLINE double operator()(Index row, double value) const { return weights[row] * value; }

  double const* weights;
};

// Returns a row's squared residual, plain and scaled. These come first in a pass's sums.
template <int count, class Weigh>
YOKE_INLINE Sums<count> squares_of(Weigh const& weigh, Index row, double residual) {
  Sums<count> terms = {{residual * residual}};
  double const scaled = weigh(row, residual);
  terms.value[Weigh::sums - 1] = scaled * scaled;
  return terms;
}

template <class Weigh, int count>
YOKE_INLINE Norms norms_in(Sums<count> const& sums, Control const& control) {
  if constexpr (Weigh::sums == 1) {
    double const norm = sqrt(sums[0]) / control.rhs_norms.plain;
    return {norm, norm};
  } else {
    return control.relative({sums[0], sums[1]});
  }
}

// Computes v = A p and the step length alpha.
template <bool keeps_v = true, class Times>
void project(Exec const& exec, Passes const& passes, Times times, double* v, double const* onto) {
  sum_pass<1, Times::together>(
      exec, "yoke::solve::project", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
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

enum class Caller { iteration, measurement };

template <class Times, class Weigh>
void find_residual(Exec const& exec, Passes const& passes, Times times, Weigh weigh,
                   double const* b, double* r, Caller caller) {
  using Squares = Sums<Weigh::sums>;
  sum_pass<Weigh::sums, Times::together>(
      exec, "yoke::solve::residual", passes,
      caller == Caller::iteration ? Gate::while_running : Gate::always,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        double const residual = b[i] - times(i);
        Squares const terms = squares_of<Weigh::sums>(weigh, i, residual);
        write(r, residual);
        return terms;
      },
      KOKKOS_LAMBDA(Squares const& sums, Control& control) {
        control.measured = norms_in<Weigh>(sums, control);
        if (caller == Caller::iteration) control.end_iteration(control.measured, true);
      });
}

template <class Scale>
void begin_cg(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale) {
  sum_pass<1>(
      exec, "yoke::solve::begin_cg", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        double const p = scale(i, at.r[i]);
        write(at.p, p);
        return Sums<1>{{at.r[i] * p}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control& control) { control.scalars.rho = sums[0]; });
}

// x is updated in the direction pass, which reads p anyway. That pass follows the convergence test,
// so `owed` lets it run even after the status has latched.
template <class Scale, class Weigh, class Times>
void end_cg(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale, Weigh weigh,
            Times v) {
  constexpr int rho_at = std::is_same_v<Scale, Unscaled> ? 0 : Weigh::sums;
  constexpr int sums_needed = Weigh::sums + (rho_at > 0 ? 1 : 0);
  using All = Sums<sums_needed>;
  sum_pass<sums_needed>(
      exec, "yoke::solve::cg_residual", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const& by, DeferredWrites& write) {
        double const r = at.r[i] - by.alpha * v(i);
        All terms = squares_of<sums_needed>(weigh, i, r);
        terms.value[rho_at] = r * scale(i, r);
        write(at.r, r);
        return terms;
      },
      KOKKOS_LAMBDA(All const& sums, Control& control) {
        Scalars& by = control.scalars;
        by.beta = sums[rho_at] / by.rho;
        by.rho = sums[rho_at];
        control.end_iteration(norms_in<Weigh>(sums, control), is_usable(by.beta));
        control.owed = control.status != Status::running ? 1 : 0;
      });
  plain_pass(
      exec, "yoke::solve::cg_direction", passes,
      KOKKOS_LAMBDA(Index i, Scalars const& by, DeferredWrites& write) {
        double const x = at.x[i] + by.alpha * at.p[i];
        write(at.p, scale(i, at.r[i]) + by.beta * at.p[i]);
        write(at.x, x);
        return Sums<0>{};
      });
}

// With a preconditioner that is not diagonal, CG's step ends at the new residual.
template <class Weigh>
void step_cg(Exec const& exec, Passes const& passes, Vectors const& at, Weigh weigh) {
  using Squares = Sums<Weigh::sums>;
  sum_pass<Weigh::sums>(
      exec, "yoke::solve::cg_step", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const& by, DeferredWrites& write) {
        double const x = at.x[i] + by.alpha * at.p[i];
        double const r = at.r[i] - by.alpha * at.v[i];
        Squares const terms = squares_of<Weigh::sums>(weigh, i, r);
        write(at.x, x);
        write(at.r, r);
        return terms;
      },
      KOKKOS_LAMBDA(Squares const& sums, Control& control) {
        control.end_iteration(norms_in<Weigh>(sums, control), true);
      });
}

// Makes the next direction from the preconditioned residual, which is in v.
inline void turn_cg(Exec const& exec, Passes const& passes, Vectors const& at, bool first) {
  sum_pass<1>(
      exec, "yoke::solve::cg_rho", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites&) {
        return Sums<1>{{at.r[i] * at.v[i]}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control& control) {
        control.scalars.beta = first ? 0 : sums[0] / control.scalars.rho;
        control.scalars.rho = sums[0];
        if (!is_usable(sums[0])) control.status = Status::stalled;
      });
  plain_pass(
      exec, "yoke::solve::cg_turn", passes,
      KOKKOS_LAMBDA(Index i, Scalars const& by, DeferredWrites& write) {
        write(at.p, first ? at.v[i] : at.v[i] + by.beta * at.p[i]);
        return Sums<0>{};
      });
}

// BiCGStab's inner products are weighted, which equals solving the system with its rows scaled.
template <class Scale, class Weigh>
void begin_bicgstab(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale,
                    Weigh weigh) {
  sum_pass<1>(
      exec, "yoke::solve::begin_bicgstab", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        double const r = at.r[i];
        double const shadow = weigh(i, weigh(i, r));
        write(at.p, r);
        write(at.shadow, shadow);
        scale.store(write, at.y, i, r);
        return Sums<1>{{shadow * r}};
      },
      KOKKOS_LAMBDA(Sums<1> const& sums, Control& control) { control.scalars.rho = sums[0]; });
}

// Overwrites r with the intermediate residual that textbooks call s.
template <class Scale>
void take_half_step(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale) {
  plain_pass(
      exec, "yoke::solve::half_step", passes,
      KOKKOS_LAMBDA(Index i, Scalars const& by, DeferredWrites& write) {
        double const s = at.r[i] - by.alpha * at.v[i];
        scale.store(write, at.z, i, s);
        write(at.r, s);
        return Sums<0>{};
      });
}

template <class Times, class Weigh>
void stabilise(Exec const& exec, Passes const& passes, Times times, Weigh weigh,
               Vectors const& at) {
  sum_pass<2, Times::together>(
      exec, "yoke::solve::stabilise", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        double const t = times(i);
        double const scaled = weigh(i, t);
        Sums<2> const terms = {{scaled * weigh(i, at.r[i]), scaled * scaled}};
        write(at.t, t);
        return terms;
      },
      KOKKOS_LAMBDA(Sums<2> const& sums, Control& control) {
        control.scalars.omega = is_usable(sums[1]) ? sums[0] / sums[1] : 0;
      });
}

template <class Scale, class Weigh>
void end_bicgstab(Exec const& exec, Passes const& passes, Vectors const& at, Scale scale,
                  Weigh weigh) {
  constexpr int rho_at = Weigh::sums;
  using All = Sums<rho_at + 1>;
  sum_pass<rho_at + 1>(
      exec, "yoke::solve::full_step", passes, Gate::while_running,
      KOKKOS_LAMBDA(Index i, Scalars const& by, DeferredWrites& write) {
        double const x = at.x[i] + (by.alpha * at.y[i] + by.omega * at.z[i]);
        double const r = at.r[i] - by.omega * at.t[i];
        All terms = squares_of<rho_at + 1>(weigh, i, r);
        terms.value[rho_at] = at.shadow[i] * r;
        write(at.x, x);
        write(at.r, r);
        return terms;
      },
      KOKKOS_LAMBDA(All const& sums, Control& control) {
        Scalars& by = control.scalars;
        by.beta = sums[rho_at] / by.rho * (by.alpha / by.omega);
        by.rho = sums[rho_at];
        control.end_iteration(norms_in<Weigh>(sums, control), is_usable(by.beta));
      });
  plain_pass(
      exec, "yoke::solve::bicgstab_direction", passes,
      KOKKOS_LAMBDA(Index i, Scalars const& by, DeferredWrites& write) {
        double const p = at.r[i] + by.beta * (at.p[i] - by.omega * at.v[i]);
        scale.store(write, at.y, i, p);
        write(at.p, p);
        return Sums<0>{};
      });
}

inline void relax(Exec const& exec, Passes const& passes, Vectors const& at) {
  plain_pass(
      exec, "yoke::solve::relax", passes,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        write(at.x, at.x[i] + at.inverse[i] * at.r[i]);
        return Sums<0>{};
      });
}

}  // namespace yoke::solve
