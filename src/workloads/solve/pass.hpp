#pragma once

#include <algorithm>

#include "control.hpp"
#include "transfer/launch.hpp"
#include "yoke/core/detail/intrinsics.hpp"
#include "yoke/core/math.hpp"

// A pass is one kernel that visits every row, sums some terms, and acts on the sums.
//
// The order of addition depends only on the number of rows. Each chunk of rows adds its terms
// round-robin into 256 lanes, then reduces those as a tree. The chunks' sums are reduced likewise.
namespace yoke::solve {

constexpr int lanes = 256;

template <int count>
struct Sums {
  YOKE_INLINE double operator[](int i) const { return value[i]; }

  double value[std::max(count, 1)];
};

enum class Gate { while_running, always };

// The arguments shared by every pass over one system. It owns nothing, so it is cheap to capture.
struct Passes {
  static constexpr int most_sums = 8;

  // A chunk has `rounds` rows per lane. It grows only once there are enough chunks to fill a GPU.
  static int rounds_for(int rows) { return std::clamp(rows >> 18, 1, 8); }
  static int chunks_for(int rows) { return math::divide_up(rows, lanes * rounds_for(rows)); }

  int rows, rounds, chunks;
  Control* control;
  double* partials;  // (sum, chunk)
  int* finished;     // Counts the chunks that have stored their partial sums.
  bool* turned;      // On the host: whether the last pass that was queued runs backwards.

  template <int count>
  [[nodiscard]] YOKE_INLINE bool admits(Gate gate) const {
    return gate == Gate::always || control->status == Status::running ||
           (count == 0 && control->owed != 0);
  }
};

template <int size>
YOKE_INLINE double folded(double* values) {
  if constexpr (size == 1) {
    return values[0];
  } else {
    for (int i = 0; i < size / 2; ++i) values[i] += values[i + size / 2];
    return folded<size / 2>(values);
  }
}

#ifdef KOKKOS_ENABLE_CUDA

// Holds a row's stores back until commit(), so that the next rows' loads need not wait for them.
class DeferredWrites {
 public:
  YOKE_INLINE void operator()(double* vector, double value) {
    vectors_[count_] = vector;
    values_[count_++] = value;
  }

  YOKE_INLINE void commit(int row) const {
    for (int i = 0; i < most; ++i) {
      if (i < count_) vectors_[i][row] = values_[i];
    }
  }

 private:
  static constexpr int most = 3;

  double* vectors_[most];
  double values_[most];
  int count_ = 0;
};

template <int count, int together, class Each, class Finish>
struct Pass {
  static constexpr int share = lanes / warp_size;

  Passes passes;
  Gate gate;
  Each each;
  Finish finish;
  bool backwards = false;

  __device__ void operator()(Team const& team) const {
    let_next_kernel_start();
    await_previous_kernel();
    int const chunk = backwards ? passes.chunks - 1 - team.league_rank() : team.league_rank();
    int const lane = team.team_rank();
    if (!passes.admits<count>(gate)) {
      if (count > 0 && chunk == 0 && lane == 0) passes.control->owed = 0;
      return;
    }
    Scalars const scalars = passes.control->scalars;
    Sums<count> own = {};
    int row = chunk * passes.rounds * lanes + lane;
    int const end = min((chunk + 1) * passes.rounds * lanes, passes.rows);
    YOKE_ROLLED
    for (; together > 1 && row + (together - 1) * lanes < end; row += together * lanes)
      visit<together>(row, scalars, own);
    YOKE_ROLLED
    for (; row < end; row += lanes) visit<1>(row, scalars, own);
    if constexpr (count > 0) {
      if (!is_last(team, chunk, fold(team, own))) return;
      Sums<count> const sums = fold(team, partials_of(lane));
      if (lane != 0) return;
      *passes.finished = 0;
      finish(sums, *passes.control);
    }
  }

  template <int rows>
  __device__ void visit(int first, Scalars const& scalars, Sums<count>& own) const {
    DeferredWrites writes[rows];
    YOKE_UNROLLED
    for (int j = 0; j < rows; ++j) {
      Sums<count> const terms = each(first + j * lanes, scalars, writes[j]);
      for (int i = 0; i < count; ++i) own.value[i] += terms[i];
    }
    YOKE_UNROLLED
    for (int j = 0; j < rows; ++j) writes[j].commit(first + j * lanes);
  }

  // Reduces the team's sums into lane 0. Each thread of the first warp first adds every 32nd lane.
  static __device__ Sums<count> fold(Team const& team, Sums<count> sums) {
    __shared__ double dealt[count][lanes];
    int const lane = team.team_rank();
    for (int i = 0; i < count; ++i) dealt[i][lane] = sums[i];
    quick_barrier(team);
    for (int i = 0; i < count && lane < warp_size; ++i) {
      double held[share];
      for (int j = 0; j < share; ++j) held[j] = dealt[i][j * warp_size + lane];
      double sum = folded<share>(held);
      for (int half = warp_size / 2; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
      sums.value[i] = sum;
    }
    return sums;
  }

  // Stores the chunk's partial sums, and returns whether this team was the last to do so.
  __device__ bool is_last(Team const& team, int chunk, Sums<count> const& sums) const {
    bool last = false;
    if (team.team_rank() == 0) {
      for (int i = 0; i < count; ++i) passes.partials[i * passes.chunks + chunk] = sums[i];
      __threadfence();  // A team that sees the new count must also see the partials.
      last = atomicAdd(passes.finished, 1) == passes.chunks - 1;
      if (last) __threadfence();
    }
    return __syncthreads_or(last) != 0;
  }

  __device__ Sums<count> partials_of(int lane) const {
    constexpr int in_flight = 8;
    Sums<count> sums = {};
    for (int i = 0; i < count; ++i) {
      for (int first = lane; first < passes.chunks; first += in_flight * lanes) {
        double held[in_flight];
        for (int j = 0, chunk = first; j < in_flight; ++j, chunk += lanes)
          held[j] = chunk < passes.chunks ? __ldcg(passes.partials + i * passes.chunks + chunk) : 0;
        for (double const partial : held) sums.value[i] += partial;
      }
    }
    return sums;
  }

  // Passes alternate direction, so each starts on the rows that the previous one left in the cache.
  void launch(Exec const& exec, char const* label) {
    backwards = *passes.turned = !*passes.turned;
    transfer::launch_with_occupancy<lanes, (together > 1 ? 4 : 8)>(label, exec, passes.chunks, 0,
                                                                   *this);
  }
};

#else

struct DeferredWrites {
  YOKE_INLINE void operator()(double* vector, double value) const { vector[row] = value; }

  Index row;
};

template <int count, int together, class Each, class Finish>
struct Pass {
  Passes passes;
  Gate gate;
  Each each;
  Finish finish;

  __attribute__((flatten)) void operator()(Index chunk) const {
    Each const visit = each;  // Local copies, which the stores to rows cannot alias.
    Scalars const scalars = passes.control->scalars;
    double dealt[std::max(count, 1)][lanes];
    std::fill_n(dealt[0], count * lanes, 0.0);
    Index const end = std::min<Index>((chunk + 1) * passes.rounds * lanes, passes.rows);
    for (Index first = chunk * passes.rounds * lanes; first < end; first += lanes) {
      Index const size = std::min<Index>(lanes, end - first);
      YOKE_INDEPENDENT
      for (Index lane = 0; lane < size; ++lane) {
        DeferredWrites writes{first + lane};
        Sums<count> const terms = visit(first + lane, scalars, writes);
        for (int i = 0; i < count; ++i) dealt[i][lane] += terms[i];
      }
    }
    for (int i = 0; i < count; ++i)
      passes.partials[i * passes.chunks + chunk] = folded<lanes>(dealt[i]);
  }

  void launch(Exec const& exec, char const* label) const {
    if (!passes.admits<count>(gate)) {
      if (count > 0) passes.control->owed = 0;
      return;
    }
    constexpr int few_chunks = 16;  // Up to this, a parallel region costs more than it saves.
    if (passes.chunks > few_chunks) {
      Kokkos::parallel_for(label, Range(exec, 0, passes.chunks), *this);
    } else {
      for (int chunk = 0; chunk < passes.chunks; ++chunk) (*this)(chunk);
    }
    Sums<count> sums = {};
    for (int i = 0; i < count; ++i) {
      double dealt[lanes] = {};
      for (int chunk = 0; chunk < passes.chunks; ++chunk)
        dealt[chunk % lanes] += passes.partials[i * passes.chunks + chunk];
      sums.value[i] = folded<lanes>(dealt);
    }
    finish(sums, *passes.control);
  }
};

#endif

// Queues a pass without waiting. each(row, scalars, write) returns a row's terms; it stores through
// write(vector, value), and must not read what it has stored. A GPU thread takes `together` rows at
// once. finish(sums, control) then runs once, on the device. A transfer::Graph may overlap passes.
template <int count, int together = 4, class Each, class Finish>
void sum_pass(Exec const& exec, char const* label, Passes const& passes, Gate gate,
              Each const& each, Finish const& finish) {
  static_assert(count <= Passes::most_sums);
  Pass<count, together, Each, Finish>{passes, gate, each, finish}.launch(exec, label);
}

struct NoFinish {
  YOKE_INLINE void operator()(Sums<0> const& /*sums*/, Control& /*control*/) const {}
};

template <class Each>
void plain_pass(Exec const& exec, char const* label, Passes const& passes, Each const& each) {
  sum_pass<0>(exec, label, passes, Gate::while_running, each, NoFinish());
}

// Queues a pass that sets each row of `out` to value_at(row).
template <int together = 4, class Each>
void queue_rows(Exec const& exec, char const* label, Passes const& passes, Gate gate, double* out,
                Each const& value_at) {
  sum_pass<0, together>(
      exec, label, passes, gate,
      KOKKOS_LAMBDA(Index i, Scalars const&, DeferredWrites& write) {
        write(out, value_at(i));
        return Sums<0>{};
      },
      NoFinish());
}

}  // namespace yoke::solve
