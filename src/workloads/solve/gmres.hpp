#pragma once

#include "multigrid.hpp"

namespace yoke::solve {

// Restarted GMRES (Saad and Schultz, 1986) on W A M C, where W and C are diagonal scalings, and M
// is a multigrid cycle or the identity. The basis is orthogonalised by classical Gram-Schmidt,
// applied twice. Its methods only queue kernels.
class Gmres {
 public:
  // Vectors that the caller owns. The first four have the zero padding that a product needs.
  struct Borrowed {
    double* x;
    double* origin;  // x at the last restart.
    double* input;   // The residual at a restart, and then C times the newest basis vector.
    double* spare;
    double const* weights;       // W; null if it is the identity.
    Multigrid const* multigrid;  // M; null if it is the identity.
    double* cycled;              // M times `input`, padded too.
  };

  Gmres(Exec const& exec, Passes const& passes, Borrowed const& borrowed, int length,
        std::vector<double> const& columns);

  // Starts a cycle from x and its residual.
  void begin() const;

  // Queues one Arnoldi step, which leaves x unchanged. Steps count from 0 in each cycle.
  void queue_step(DeviceOperator const& matrix, int step) const;

  // Updates x with the steps that the device has really taken, of which there are at most `steps`.
  void update_solution(int steps) const;

  [[nodiscard]] int length() const { return state_.length; }

  // The pointers and sizes that the kernels capture.
  struct State {
    [[nodiscard]] YOKE_INLINE double* vector(int k) const { return basis + k * pitch; }
    [[nodiscard]] YOKE_INLINE double* column(Index k) const { return triangle + k * (k + 1) / 2; }

    Borrowed at;
    int length;
    Index pitch;
    double* basis;            // (vector, row)
    double const* columns;    // The diagonal of C.
    double* triangle;         // The Hessenberg matrix after its rotations, by packed columns.
    double *cosines, *sines;  // The Givens rotations.
    double* rotated;          // The least-squares problem's right-hand side.
    double* coefficients;     // The multiples of the basis vectors to subtract next.
  };

 private:
  [[nodiscard]] double const* preconditioned(Gate gate, double const* in) const;

  Exec exec_;
  Passes passes_;
  DeviceVector<double> basis_, columns_, small_;
  State state_ = {};
};

}  // namespace yoke::solve
