#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "yoke/io/matrix.hpp"
#include "yoke/run/workload.hpp"
#include "yoke/transfer/stages.hpp"

// Iterative solvers that decide on the device when to stop, and stream their iterates to the host.
namespace yoke::solve {

// A x = b.
struct System {
  static constexpr int max_grid = 31'000;
  static constexpr std::int64_t max_entries = 2'000'000'000;
  static constexpr double max_value = 1e70;  // So that no sum of squared products overflows.

  int grid = 0;  // Unless 0, A is the five-point stencil (4, -1) on a square of this side.
  io::SparseMatrix matrix;
  std::vector<double> rhs;
  double constant = 1;  // Every value of b, if `rhs` is empty.

  [[nodiscard]] int rows() const { return grid > 0 ? grid * grid : matrix.rows(); }
  [[nodiscard]] std::int64_t entries() const {
    return grid > 0 ? std::int64_t{5} * rows() - 4 * std::int64_t{grid} : matrix.starts.back();
  }
  [[nodiscard]] double at(int row, int column) const;  // Of `matrix`.
};

enum class Method { cg, bicgstab, jacobi, gmres };
constexpr std::array<char const*, 4> method_names = {"cg", "bicgstab", "jacobi", "gmres"};
inline char const* name_of(Method method) { return method_names.at(static_cast<int>(method)); }

// Who multiplies by a matrix: yoke's kernels, which sum as they go, or Kokkos Kernels.
enum class Product { automatic, fused, library };

// What leaves the device at every `every`-th iteration.
struct Saving {
  static constexpr std::array<char const*, 5> statistic_names = {"minimum", "maximum", "mean",
                                                                 "deviation", "median"};

  int every = 0;  // 0: nothing.
  bool single_precision = false;
  int stride = 1;           // Along both axes of a grid.
  bool statistics = false;  // Those named and then the quantiles, as doubles, in place of x.
  std::vector<double> quantiles;

  [[nodiscard]] int width(System const& system) const;
  [[nodiscard]] std::size_t frame_bytes(System const& system) const;
};

struct Settings {
  Method method = Method::cg;
  bool precondition = false;  // By the diagonal.
  double tolerance = 1e-8;    // Of |b - A x| / |b|, and of the same with the rows scaled.
  Product product = Product::automatic;
  Saving saving;
  int ring = 4;         // Slots.
  bool overlap = true;  // Without it, the host waits for every iteration and its frame.

  // Judges the residual with each row divided by its largest entry too. `bicgstab` and `gmres` work
  // on those rows. Without it, a few huge rows can hide that all the others are unsolved.
  bool scaling = true;
  int restart = 0;         // Steps in a cycle of `gmres`; 0: by the system's size.
  bool fall_back = false;  // If the method fails, `gmres` starts again from x = 0.

  [[nodiscard]] int restart_for(System const& system) const;
};

// The settings with `method`, `precondition` and `fall_back` chosen as a deck's "auto" does.
Settings suited_to(System const& system, Settings settings = {});

// Until a solver has ended, the only reason for which it can stop is `limit`.
enum class Reason { limit, converged, diverged, breakdown, stagnated, rounding, singular };
constexpr std::array<char const*, 7> reason_names = {
    "limit", "converged", "diverged", "breakdown", "stagnated", "rounding", "singular"};

struct FrameSink {
  // There will be up to so many frames in all. If it throws, the solver is as it was.
  std::function<void(std::size_t frames)> expect;

  // The next frames, one after another. It runs on another thread, and must call no Kokkos.
  std::function<void(void const* bytes, std::size_t frames)> take;
};

// It starts from x = 0. What it tells is as of the work that has arrived, which is all of it only
// after flush(). The calls from true_residual() on need that.
class Solver {
 public:
  virtual ~Solver() = default;

  // Queues a few iterations, none past `limit`, and waits only while the ring is full. With nothing
  // left to queue, it settles.
  virtual void advance(int limit) = 0;
  virtual void flush() = 0;

  [[nodiscard]] virtual int iterations() const = 0;
  [[nodiscard]] virtual Reason reason() const = 0;
  [[nodiscard]] virtual Product product() const = 0;   // Never `automatic`.
  [[nodiscard]] virtual Method method() const = 0;     // `gmres`, once it has fallen back.
  [[nodiscard]] virtual bool progressing() const = 0;  // Whether its estimate has fallen lately.
  virtual transfer::StageTimes times() = 0;

  // The method's own estimates, one for each iteration since the last call.
  virtual std::vector<double> take_residuals() = 0;

  virtual double true_residual() = 0;
  virtual double scaled_residual() = 0;
  virtual std::vector<double> solution() = 0;
  virtual void save(io::Hdf5Writer& checkpoint) = 0;
  virtual void load(io::Hdf5Reader const& checkpoint) = 0;

  void run(int limit) {
    while (reason() == Reason::limit && iterations() < limit) advance(limit);
    flush();
  }
};

// `cg` needs a symmetric matrix. `jacobi` and the preconditioner need a diagonal without a zero.
std::unique_ptr<Solver> make_solver(System const& system, Settings const& settings,
                                    FrameSink sink = {});

// The same system with its matrix written out.
System assembled(System system);

run::Plan plan(io::Deck& deck, std::uint64_t seed);

}  // namespace yoke::solve
