#include "aggregation.hpp"

#include <utility>

#include "sparse_algebra.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::solve {
namespace {

constexpr double noise = 1e-14;  // Relative to LevelMatrix::magnitudes.

// A row's state is in the top bits of its key, so that one maximum finds both.
using Key = std::uint64_t;
constexpr Key left_out = 0;
constexpr Key undecided = Key{1} << 62U;
constexpr Key root = Key{2} << 62U;
constexpr int no_aggregate = -1;

YOKE_INLINE double diagonal_of(CompressedRows const& matrix, Index row) {
  for (int i = matrix.starts(row); i < matrix.starts(row + 1); ++i) {
    if (matrix.columns(i) == row) return matrix.values(i);
  }
  return 0;
}

YOKE_INLINE double sum_of_magnitudes(CompressedRows const& matrix, Index row) {
  double sum = 0;
  for (int i = matrix.starts(row); i < matrix.starts(row + 1); ++i) sum += fabs(matrix.values(i));
  return sum;
}

YOKE_INLINE bool is_noise(LevelMatrix const& matrix, Index row, double diagonal) {
  return !(fabs(diagonal) > (matrix.magnitudes.size() > 0 ? noise * matrix.magnitudes(row) : 0));
}

// The row's number makes a key unique, and a multiplicative hash of it scatters the order.
YOKE_INLINE Key first_key(Index row) {
  Key mixed = static_cast<Key>(row) * 0x9e3779b97f4a7c15U;
  mixed = (mixed ^ mixed >> 32U) * 0x9e3779b97f4a7c15U;
  return undecided | mixed >> 33U << 31U | static_cast<Key>(row);
}

// Leaves out the rows that smoothing alone solves, such as those of boundary values.
DeviceVector<Key> first_keys(Exec const& exec, LevelMatrix const& matrix) {
  auto keys = unfilled<Key>(exec, "keys", matrix.rows.rows());
  Kokkos::parallel_for(
      "yoke::solve::first_keys", Range(exec, 0, matrix.rows.rows()), KOKKOS_LAMBDA(Index row) {
        double const diagonal = diagonal_of(matrix.rows, row);
        bool const dominant = sum_of_magnitudes(matrix.rows, row) < 1.2 * fabs(diagonal);
        keys(row) = dominant || is_noise(matrix, row, diagonal) ? left_out : first_key(row);
      });
  return keys;
}

// Returns a step of damped Jacobi on the strong links, in the matrix's own pattern. Weak links join
// the diagonal, and are 0 here.
CompressedRows smoother_of(Exec const& exec, CompressedRows const& matrix,
                           DeviceVector<Key> const& keys) {
  constexpr double strong_share = 0.25;
  auto const values = unfilled<double>(exec, "smoother", matrix.values.extent_int(0));
  Kokkos::parallel_for(
      "yoke::solve::strong_links", Range(exec, 0, matrix.rows()), KOKKOS_LAMBDA(Index row) {
        int const first = matrix.starts(row);
        int const end = matrix.starts(row + 1);
        double const sign = diagonal_of(matrix, row) < 0 ? -1 : 1;
        double strongest = 0;
        for (int i = first; i < end; ++i) {
          int const column = matrix.columns(i);
          bool const counts = column != row && keys(row) != left_out && keys(column) != left_out;
          values(i) = counts ? -sign * matrix.values(i) : 0;
          strongest = values(i) > strongest ? values(i) : strongest;
        }
        double links = 0;
        double lumped = 0;
        for (int i = first; i < end; ++i) {
          if (!(values(i) > 0 && values(i) >= strong_share * strongest)) values(i) = 0;
          links += values(i);
          if (values(i) == 0) lumped += sign * matrix.values(i);
        }
        lumped = lumped > links ? lumped : links;
        double const damping = links > 0 ? 4.0 / 3 / (lumped + links) : 0;
        for (int i = first; i < end; ++i)
          values(i) = matrix.columns(i) == row ? 1 - damping * lumped : damping * values(i);
      });
  return {matrix.starts, matrix.columns, values};
}

YOKE_INLINE Key highest_near(CompressedRows const& links, DeviceVector<Key> const& keys,
                             Index row) {
  Key highest = keys(row);
  for (int i = links.starts(row); i < links.starts(row + 1); ++i) {
    Key const other = links.values(i) != 0 ? keys(links.columns(i)) : left_out;
    highest = other > highest ? other : highest;
  }
  return highest;
}

// A row becomes a root once its key is the highest within two steps. Few rounds are needed, since
// the keys are scattered; a row that is undecided after the last becomes a root too.
void choose_roots(Exec const& exec, CompressedRows const& links, DeviceVector<Key> const& keys) {
  constexpr int most_rounds = 30;
  DeviceVector<Key> const near(labelled(exec, "yoke::solve::near"), links.rows());
  Kokkos::deep_copy(exec, near, undecided);
  int open = 1;
  for (int round = 1; open > 0; ++round) {
    Kokkos::parallel_for(
        "yoke::solve::nearest_keys", Range(exec, 0, links.rows()), KOKKOS_LAMBDA(Index row) {
          if (near(row) != left_out && near(row) < root) near(row) = highest_near(links, keys, row);
        });
    Kokkos::parallel_reduce(
        "yoke::solve::choose_roots", Range(exec, 0, links.rows()),
        KOKKOS_LAMBDA(Index row, int& count) {
          Key& key = keys(row);
          if (key == left_out || key >= root) return;
          Key const highest = highest_near(links, near, row);
          if (highest >= root) {
            key = left_out;
          } else if (highest == key || round == most_rounds) {
            key = root;
          } else {
            ++count;
          }
        },
        open);
  }
}

// Each row without an aggregate joins that of its strongest link which has one.
DeviceVector<int> grow(Exec const& exec, CompressedRows const& links,
                       DeviceVector<int> const& aggregates) {
  auto grown = unfilled<int>(exec, "aggregates", links.rows());
  Kokkos::parallel_for(
      "yoke::solve::grow_aggregates", Range(exec, 0, links.rows()), KOKKOS_LAMBDA(Index row) {
        int chosen = aggregates(row);
        double strongest = 0;
        int const end = chosen == no_aggregate ? links.starts(row + 1) : 0;
        for (int i = links.starts(row); i < end; ++i) {
          int const other = aggregates(links.columns(i));
          if (other == no_aggregate || !(links.values(i) > strongest)) continue;
          chosen = other;
          strongest = links.values(i);
        }
        grown(row) = chosen;
      });
  exec.fence();  // The caller frees the earlier aggregates next.
  return grown;
}

struct Aggregates {
  CompressedRows tentative;  // A 1 in the column of each row's aggregate, if it has one.
  int count;
};

Aggregates aggregate(Exec const& exec, CompressedRows const& links, DeviceVector<Key> const& keys) {
  int const rows = links.rows();
  choose_roots(exec, links, keys);
  auto const numbers = unfilled<int>(exec, "numbers", rows + 1);
  Kokkos::parallel_for(
      "yoke::solve::count_roots", Range(exec, 0, rows),
      KOKKOS_LAMBDA(Index row) { numbers(row) = keys(row) >= root ? 1 : 0; });
  auto const count = static_cast<int>(accumulate(exec, numbers));
  Kokkos::parallel_for(
      "yoke::solve::number_roots", Range(exec, 0, rows), KOKKOS_LAMBDA(Index row) {
        if (keys(row) < root) numbers(row) = no_aggregate;
      });
  auto const joined = grow(exec, links, grow(exec, links, numbers));

  Kokkos::parallel_for(
      "yoke::solve::count_members", Range(exec, 0, rows),
      KOKKOS_LAMBDA(Index row) { numbers(row) = joined(row) != no_aggregate ? 1 : 0; });
  Index const members = accumulate(exec, numbers);
  CompressedRows const tentative = {numbers, unfilled<int>(exec, "columns", members),
                                    unfilled<double>(exec, "values", members)};
  Kokkos::parallel_for(
      "yoke::solve::list_members", Range(exec, 0, rows), KOKKOS_LAMBDA(Index row) {
        if (joined(row) == no_aggregate) return;
        tentative.columns(numbers(row)) = joined(row);
        tentative.values(numbers(row)) = 1;
      });
  exec.fence();  // `joined` is freed next.
  return {tentative, count};
}

DeviceVector<double> coarse_magnitudes(Exec const& exec, LevelMatrix const& fine,
                                       CompressedRows const& restriction) {
  auto sums = unfilled<double>(exec, "magnitudes", restriction.rows());
  Kokkos::parallel_for(
      "yoke::solve::magnitudes", Range(exec, 0, restriction.rows()), KOKKOS_LAMBDA(Index row) {
        double sum = 0;
        for (int i = restriction.starts(row); i < restriction.starts(row + 1); ++i) {
          int const from = restriction.columns(i);
          double const own = fine.magnitudes.size() > 0 ? fine.magnitudes(from)
                                                        : fabs(diagonal_of(fine.rows, from));
          sum += fabs(restriction.values(i)) * own;
        }
        sums(row) = sum;
      });
  return sums;
}

std::optional<Coarsening> galerkin_product(Exec const& exec, LevelMatrix const& fine,
                                           CompressedRows const& prolongation, int columns,
                                           Index most_terms) {
  auto const half = multiply(exec, fine.rows, prolongation, most_terms);
  if (!half) return {};
  CompressedRows const restriction = transpose(exec, prolongation, columns);
  auto const coarse = multiply(exec, restriction, *half, most_terms);
  if (!coarse) return {};
  return {{prolongation, restriction, {*coarse, coarse_magnitudes(exec, fine, restriction)}}};
}

}  // namespace

std::optional<Coarsening> coarsen(Exec const& exec, LevelMatrix const& fine) {
  throw_if_stopped();
  Index const most_terms = 16 * Index{fine.rows.values.extent_int(0)} + 10'000'000;
  auto const keys = first_keys(exec, fine);
  CompressedRows smoother = smoother_of(exec, fine.rows, keys);
  auto const [tentative, count] = aggregate(exec, smoother, keys);
  if (count == 0 || count > 0.8 * fine.rows.rows()) return {};
  auto const smoothed = multiply(exec, smoother, tentative, most_terms);
  smoother = {};
  auto coarsening =
      smoothed ? galerkin_product(exec, fine, *smoothed, count, most_terms) : std::nullopt;
  // Plain aggregates correct less, but never fill a matrix in.
  if (!coarsening || coarsening->coarse.rows.values.size() > fine.rows.values.size())
    coarsening = galerkin_product(exec, fine, tentative, count, most_terms);
  return coarsening;
}

DeviceVector<double> inverse_row_sums(Exec const& exec, LevelMatrix const& matrix) {
  auto inverse = unfilled<double>(exec, "inverse_row_sums", matrix.rows.rows());
  Kokkos::parallel_for(
      "yoke::solve::inverse_row_sums", Range(exec, 0, matrix.rows.rows()),
      KOKKOS_LAMBDA(Index row) {
        double const diagonal = diagonal_of(matrix.rows, row);
        inverse(row) = is_noise(matrix, row, diagonal)
                           ? 0
                           : (diagonal < 0 ? -1 : 1) / sum_of_magnitudes(matrix.rows, row);
      });
  return inverse;
}

// Gauss-Jordan elimination in place. It needs no pivoting on the matrices that multigrid suits.
CompressedRows dense_inverse(Exec const& exec, LevelMatrix const& matrix) {
  int const size = matrix.rows.rows();
  auto starts = to_host(exec, matrix.rows.starts);
  auto columns = to_host(exec, matrix.rows.columns);
  auto const values = to_host(exec, matrix.rows.values);
  std::vector<double> dense(size * size);
  for (int row = 0; row < size; ++row) {
    for (int i = starts[row]; i < starts[row + 1]; ++i) dense[row * size + columns[i]] = values[i];
  }
  std::vector<double> least = to_host(exec, matrix.magnitudes);
  least.resize(size);
  for (int k = 0; k < size; ++k)
    least[k] = std::max(noise * least[k], 1e-10 * std::abs(dense[k * size + k]));
  for (int k = 0; k < size; ++k) {
    double* const pivot_row = &dense[k * size];
    double const inverse = std::abs(pivot_row[k]) > least[k] ? 1 / pivot_row[k] : 0;
    pivot_row[k] = 1;
    for (int column = 0; column < size; ++column) pivot_row[column] *= inverse;
    for (int row = 0; row < size; ++row) {
      if (row == k) continue;
      double const factor = std::exchange(dense[row * size + k], 0);
      for (int column = 0; column < size; ++column)
        dense[row * size + column] -= factor * pivot_row[column];
    }
  }
  columns.resize(dense.size());
  for (int i = 0; i < size * size; ++i) columns[i] = i % size;
  for (int row = 0; row <= size; ++row) starts[row] = row * size;
  return {copied(exec, "yoke::solve::starts", starts),
          copied(exec, "yoke::solve::columns", columns),
          copied(exec, "yoke::solve::inverse", dense)};
}

}  // namespace yoke::solve
