#pragma once

#include "matrix.hpp"
#include "pass.hpp"

namespace yoke::solve {

// Restarted GMRES (Saad and Schultz, 1986) on W A C, where W and C are diagonal. The basis is made
// orthogonal by classical Gram-Schmidt, applied twice. No call waits.
class Gmres {
 public:
  // What it borrows. The first four have the zeros around them that a product needs.
  struct Borrowed {
    double* x;
    double* origin;  // x at the last restart.
    double* input;   // The residual at a restart, and then C times the newest basis vector.
    double* spare;
    double const* weights;  // W; null if it is the identity.
  };

  Gmres(Exec const& exec, Passes const& passes, Borrowed const& borrowed, int length,
        std::vector<double> const& columns);

  // Starts a cycle from x and its residual.
  void begin() const;

  // Steps count from 0 in each cycle. They leave x alone.
  void queue_step(DeviceOperator const& matrix, int step) const;

  // Brings x up to the steps that the device has taken, of which there are at most `steps`.
  void update_solution(int steps) const;

  [[nodiscard]] int length() const { return state_.length; }

  // What the kernels take.
  struct State {
    [[nodiscard]] YOKE_INLINE double* vector(int k) const { return basis + k * pitch; }
    [[nodiscard]] YOKE_INLINE double* column(Index k) const { return triangle + k * (k + 1) / 2; }

    Borrowed at;
    int length;
    Index pitch;
    double* basis;            // (vector, row)
    double const* columns;    // C
    double* triangle;         // The Hessenberg matrix after its rotations, by packed columns.
    double *cosines, *sines;  // Of those rotations.
    double* rotated;          // The least-squares problem's right-hand side.
    double* coefficients;     // Of the basis vectors that are subtracted next.
  };

 private:
  Exec exec_;
  Passes passes_;
  DeviceVector<double> basis_, columns_, small_;
  State state_ = {};
};

}  // namespace yoke::solve
