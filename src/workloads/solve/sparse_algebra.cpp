#include "sparse_algebra.hpp"

#include <algorithm>
#include <climits>

namespace yoke::solve {
namespace {

constexpr int most_row_terms = 100'000;

// Returns the first of the sorted columns that is not below `column`.
YOKE_INLINE int place_of(int const* columns, int count, int column) {
  int low = 0;
  while (count > 0) {
    int const half = count / 2;
    bool const below = columns[low + half] < column;
    low += below ? half + 1 : 0;
    count = below ? count - half - 1 : half;
  }
  return low;
}

// Calls visit(column, factor, entry of `right`) for each term of a row of the product.
template <class Visit>
YOKE_INLINE void for_terms(CompressedRows const& left, CompressedRows const& right, Index row,
                           Visit const& visit) {
  for (int i = left.starts(row); i < left.starts(row + 1); ++i) {
    double const factor = left.values(i);
    if (factor == 0) continue;
    int const middle = left.columns(i);
    for (int j = right.starts(middle); j < right.starts(middle + 1); ++j)
      visit(right.columns(j), factor, j);
  }
}

// Returns the total, in which a row with too many terms counts for more than any limit.
Index count_terms(Exec const& exec, CompressedRows const& left, CompressedRows const& right,
                  DeviceVector<int> const& terms) {
  Index total = 0;
  Kokkos::parallel_reduce(
      "yoke::solve::count_terms", Range(exec, 0, left.rows()),
      KOKKOS_LAMBDA(Index row, Index & sum) {
        Index count = 0;
        for (int i = left.starts(row); i < left.starts(row + 1); ++i) {
          if (left.values(i) != 0)
            count += right.starts(left.columns(i) + 1) - right.starts(left.columns(i));
        }
        terms(row) = static_cast<int>(count);
        sum += count > most_row_terms ? INT_MAX : count;
      },
      total);
  return total;
}

// Lists each row's distinct columns in order, from its offset in `room` on.
void list_columns(Exec const& exec, CompressedRows const& left, CompressedRows const& right,
                  DeviceVector<int> const& room, DeviceVector<int> const& listed,
                  DeviceVector<int> const& counts) {
  Kokkos::parallel_for(
      "yoke::solve::list_columns", Range(exec, 0, left.rows()), KOKKOS_LAMBDA(Index row) {
        int* const columns = listed.data() + room(row);
        int count = 0;
        for_terms(left, right, row, [&](int column, double, int) {
          int const place = place_of(columns, count, column);
          if (place < count && columns[place] == column) return;
          // Passing each column on keeps the compiler from calling memmove for a few numbers.
          for (int i = place; i < count; ++i) {
            int const displaced = columns[i];
            columns[i] = column;
            column = displaced;
          }
          columns[count++] = column;
        });
        counts(row) = count;
      });
}

void add_terms(Exec const& exec, CompressedRows const& left, CompressedRows const& right,
               DeviceVector<int> const& room, DeviceVector<int> const& listed,
               CompressedRows const& product) {
  Kokkos::parallel_for(
      "yoke::solve::add_terms", Range(exec, 0, left.rows()), KOKKOS_LAMBDA(Index row) {
        int const count = product.starts(row + 1) - product.starts(row);
        int* const columns = product.columns.data() + product.starts(row);
        double* const values = product.values.data() + product.starts(row);
        for (int i = 0; i < count; ++i) {
          columns[i] = listed(room(row) + i);
          values[i] = 0;
        }
        for_terms(left, right, row, [&](int column, double factor, int entry) {
          values[place_of(columns, count, column)] += factor * right.values(entry);
        });
      });
}

void allocate_entries(Exec const& exec, CompressedRows& matrix) {
  Index const entries = accumulate(exec, matrix.starts);
  matrix.columns = unfilled<int>(exec, "columns", entries);
  matrix.values = unfilled<double>(exec, "values", entries);
}

// Shell's sort, since a row may be long, and is nearly in order.
void sort_rows(Exec const& exec, CompressedRows const& matrix) {
  Kokkos::parallel_for(
      "yoke::solve::sort_rows", Range(exec, 0, matrix.rows()), KOKKOS_LAMBDA(Index row) {
        int const count = matrix.starts(row + 1) - matrix.starts(row);
        int* const columns = matrix.columns.data() + matrix.starts(row);
        double* const values = matrix.values.data() + matrix.starts(row);
        int gap = 1;
        while (gap < count / 9) gap = 3 * gap + 1;
        for (; gap > 0; gap /= 3) {
          for (int i = gap; i < count; ++i) {
            int const column = columns[i];
            double const value = values[i];
            int place = i;
            for (; place >= gap && columns[place - gap] > column; place -= gap) {
              columns[place] = columns[place - gap];
              values[place] = values[place - gap];
            }
            columns[place] = column;
            values[place] = value;
          }
        }
      });
}

}  // namespace

Index accumulate(Exec const& exec, DeviceVector<int> const& counts) {
  Index const last = counts.extent_int(0) - 1;
  Kokkos::parallel_scan(
      "yoke::solve::accumulate", Range(exec, 0, last + 1),
      KOKKOS_LAMBDA(Index i, int& sum, bool writes) {
        int const count = i < last ? counts(i) : 0;
        if (writes) counts(i) = sum;
        sum += count;
      });
  return to_host(exec, Kokkos::subview(counts, std::pair(last, last + 1)))[0];
}

std::optional<CompressedRows> multiply(Exec const& exec, CompressedRows const& left,
                                       CompressedRows const& right, Index most_terms) {
  auto const room = unfilled<int>(exec, "room", left.rows() + 1);
  if (count_terms(exec, left, right, room) > std::min<Index>(most_terms, INT_MAX - 1)) return {};
  auto const listed = unfilled<int>(exec, "listed", accumulate(exec, room));
  CompressedRows product = {unfilled<int>(exec, "starts", left.rows() + 1), {}, {}};
  list_columns(exec, left, right, room, listed, product.starts);
  allocate_entries(exec, product);
  add_terms(exec, left, right, room, listed, product);
  exec.fence();  // The lists are freed next.
  return product;
}

CompressedRows transpose(Exec const& exec, CompressedRows const& matrix, int columns) {
  CompressedRows turned = {
      DeviceVector<int>(labelled(exec, "yoke::solve::starts"), columns + 1), {}, {}};
  auto const places = unfilled<int>(exec, "places", matrix.columns.extent_int(0));
  Kokkos::parallel_for(
      "yoke::solve::count_columns", Range(exec, 0, places.extent_int(0)), KOKKOS_LAMBDA(Index i) {
        places(i) = Kokkos::atomic_fetch_add(&turned.starts(matrix.columns(i)), 1);
      });
  allocate_entries(exec, turned);
  Kokkos::parallel_for(
      "yoke::solve::transpose", Range(exec, 0, matrix.rows()), KOKKOS_LAMBDA(Index row) {
        for (int i = matrix.starts(row); i < matrix.starts(row + 1); ++i) {
          int const entry = turned.starts(matrix.columns(i)) + places(i);
          turned.columns(entry) = static_cast<int>(row);
          turned.values(entry) = matrix.values(i);
        }
      });
  sort_rows(exec, turned);
  exec.fence();  // The places are freed next.
  return turned;
}

}  // namespace yoke::solve
