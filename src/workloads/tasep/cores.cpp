#include <algorithm>
#include <limits>

#include "core/wide_random.hpp"
#include "pass.hpp"
#include "yoke/core/math.hpp"

namespace yoke::tasep {
namespace {

// A chunk is a few SIMD vectors: enough to hide Philox's latency, yet small enough to skip if idle.
constexpr int chunk_strands = 16;
constexpr int chunk_cells = chunk_strands * strand_cells;
constexpr double open = std::numeric_limits<double>::infinity();

template <class T>
struct alignas(64) Chunk {
  T cell[chunk_cells];
};

// Rows with a value for each cell of a tile, aligned to cache lines.
template <class T>
class Rows {
 public:
  void reserve(int rows, int chunks) {
    stride_ = chunks + 1;  // A cell before and after each row may be read.
    storage_.resize(std::max<std::size_t>(storage_.size(), rows * stride_ + 1));
  }
  T* operator[](int row) { return reinterpret_cast<T*>(&storage_[1 + row * stride_]); }

 private:
  std::vector<Chunk<T>> storage_;
  int stride_ = 0;
};

template <bool first_phase>
YOKE_INLINE Hop hop_at(double const* time, double const* cap, int cell, float wait) {
  double const other = time[first_phase ? cell - 1 : cell + 1];
  double const neighbour = other < cap[cell] ? other : cap[cell];
  return first_phase ? next_hop(neighbour, time[cell], wait)
                     : next_hop(time[cell], neighbour, wait);
}

// Advances a chunk by one level. Returns whether some hop is past `due`, and so needs
// account_for_hop().
template <bool first_phase>
YOKE_INLINE bool hop_all(std::uint32_t const* words, float const* mean_wait, double const* time,
                         double const* cap, double const* due, double* next, double* resided) {
  std::int64_t late = 0;
  YOKE_INDEPENDENT
  for (int cell = 0; cell < chunk_cells; ++cell) {
    Hop const hop =
        hop_at<first_phase>(time, cap, cell, exponential(words[cell]) * mean_wait[cell]);
    next[cell] = hop.time;
    resided[cell] += hop.time <= due[cell] ? hop.time - hop.arrived : 0.0;
    late |= hop.time > due[cell] ? 1 : 0;
  }
  return late != 0;
}

// A thread's private working copy of one tile.
class CoreTile {
 public:
  void run(Lattices const& lattices, Pass const& pass, int place) {
    auto const span = pass.tiles.span(lattices.layout, pass.listed(place));
    Index const first_cell = lattices.layout.place(span.first) * strand_cells;
    Index const owned_cells = (span.last - span.first) * strand_cells;
    bool awake = false;
    for (Index index = span.first; index < span.last && !awake; ++index) {
      Strand const strand{static_cast<std::uint32_t>(index),
                          static_cast<std::uint32_t>(lattices.layout.place(index)), 0, true};
      if (!lattices.ended(strand)) pass.status(place).busy_level = pass.clock.level;
      awake = lattices.sleep(strand, pass.clock.level, pass.tiles.levels) < pass.tiles.levels;
    }
    double const* result = &pass.from(first_cell);
    if (awake) {
      load(lattices, pass, span);
      sweep(lattices, pass);
      Index const halo = (span.first - span.begin) * strand_cells;
      for (int row = 0; row < pass.tiles.phases(lattices.layout.period); ++row) {
        std::copy_n(resided_[row] + halo, owned_cells, stored(lattices, pass, row) + first_cell);
      }
      result = time_[0] + halo;
    }
    std::copy_n(result, owned_cells, &pass.to(first_cell));
    pass.status(place).time = *result;
  }

 private:
  struct Activity {
    int sleep;   // The chunk is skipped for this many steps of the pass.
    bool moved;  // Whether its two rows of `time_` differ.
  };

  static double* stored(Lattices const& lattices, Pass const& pass, int row) {
    return &lattices.residence((pass.clock.phase + row) % lattices.layout.period *
                               lattices.layout.cells());
  }

  void load(Lattices const& lattices, Pass const& pass, Tiles::Span const& span) {
    Layout const& layout = lattices.layout;
    auto const strands = static_cast<int>(span.end - span.begin);
    int const chunks = math::divide_up(strands, chunk_strands);
    int const cells = strands * strand_cells;
    int const padding = chunks * chunk_cells - cells;
    int const phases = pass.tiles.phases(layout.period);
    time_.reserve(2, chunks);
    cap_.reserve(2, chunks);
    due_.reserve(1, chunks);
    resided_.reserve(phases, chunks);
    wait_.reserve(phases, chunks);
    activity_.assign(chunks, {pass.tiles.levels, false});
    strands_.resize(strands);

    for (int row = 0; row < 2; ++row) {
      std::fill_n(
          std::copy_n(&pass.from(layout.place(span.begin) * strand_cells), cells, time_[row]),
          padding, 0);
      std::fill_n(std::fill_n(cap_[row], cells, open), padding, 0);
    }
    std::fill_n(due_[0] + cells, padding, Lattices::unwatched());
    for (int row = 0; row < phases; ++row) {
      // Only owned cells are loaded, since other tiles may be writing the halo's residence times.
      std::copy(stored(lattices, pass, row) + layout.place(span.first) * strand_cells,
                stored(lattices, pass, row) + layout.place(span.last) * strand_cells,
                resided_[row] + (span.first - span.begin) * strand_cells);
    }
    for (int i = 0; i < strands; ++i) {
      Index const index = span.begin + i;
      Strand const strand = lattices.strand(index, index >= span.first && index < span.last);
      strands_[i] = strand;
      int const cell = i * strand_cells;
      if (strand.position == 0) cap_[0][cell] = 0;
      if (strand.position == layout.strands - 1) cap_[1][cell + strand_cells - 1] = 0;
      std::fill_n(due_[0] + cell, strand_cells, lattices.due(strand, pass.clock.level));
      float const* const waits = lattices.mean_waits(strand);
      for (int row = 0, phase = pass.clock.phase; row < phases; ++row) {
        std::memcpy(wait_[row] + cell, waits + phase * strand_cells, sizeof(float) * strand_cells);
        phase = phase + 1 < layout.period ? phase + 1 : 0;
      }
      int& sleep = activity_[i / chunk_strands].sleep;
      sleep = lattices.sleep(strand, pass.clock.level, sleep);
    }
  }

  void sweep(Lattices const& lattices, Pass const& pass) {
    int const period = lattices.layout.period;
    Clock clock = pass.clock;
    for (int step = 0, row = 0; step < pass.tiles.levels; ++step) {
      if (clock.phase == 0) {
        advance<true>(lattices, clock, step, row);
      } else {
        advance<false>(lattices, clock, step, row);
      }
      clock.tick(period);
      row = row + 1 < period ? row + 1 : 0;
    }
  }

  template <bool first_phase>
  void advance(Lattices const& lattices, Clock const& clock, int step, int row) {
    RandomId const id = lattices.random_id(clock.level);
    double const* const time = time_[step % 2];
    double* const next = time_[1 - step % 2];
    for (int chunk = 0; chunk < static_cast<int>(activity_.size()); ++chunk) {
      int const first = chunk * chunk_cells;
      Activity& activity = activity_[chunk];
      if (step < activity.sleep) {
        if (activity.moved) std::copy_n(time + first, chunk_cells, next + first);
        activity.moved = false;
        continue;
      }
      activity.moved = true;
      Chunk<std::uint32_t> words;
      wide_random_words<chunk_strands, hop_rounds>(id, strands_[chunk * chunk_strands].index,
                                                   words.cell);
      if (hop_all<first_phase>(words.cell, wait_[row] + first, time + first,
                               cap_[first_phase ? 0 : 1] + first, due_[0] + first, next + first,
                               resided_[row] + first)) {
        account_for_hop<first_phase>(lattices, clock, chunk, time, next, resided_[row]);
      }
    }
  }

  template <bool first_phase>
  __attribute__((noinline)) void account_for_hop(Lattices const& lattices, Clock const& clock,
                                                 int chunk, double const* time, double* next,
                                                 double* resided) {
    auto const begin = strands_.begin() + chunk * chunk_strands;
    auto const end = begin + std::min<Index>(chunk_strands, strands_.end() - begin);
    bool const round_ends = clock.phase == lattices.layout.period - 1;
    bool some_ended = false;
    for (auto strand = begin; strand != end; ++strand) {
      int const first = static_cast<int>(strand - strands_.begin()) * strand_cells;
      double const due = due_[0][first];
      bool late = false;
      for (int cell = first; cell < first + strand_cells; ++cell) {
        if (!(next[cell] > due)) continue;
        late = true;
        Hop hop = hop_at<first_phase>(time, cap_[first_phase ? 0 : 1], cell, 0);
        hop.time = next[cell];
        next[cell] =
            lattices.account_for_hop(*strand, clock, cell - first, hop, due, resided[cell]);
      }
      if (!late || !round_ends) continue;
      lattices.review(*strand);
      std::fill_n(due_[0] + first, strand_cells, lattices.due(*strand, clock.level + 1));
      some_ended |= lattices.ended(*strand);
    }
    if (some_ended && std::all_of(begin, end, [&](Strand const& s) { return lattices.ended(s); })) {
      activity_[chunk].sleep = std::numeric_limits<int>::max();
    }
  }

  Rows<double> time_;  // This level's times and the next's, double-buffered.
  Rows<double> cap_;   // Caps the left and right neighbours' times: 0 past a lattice's end.
  Rows<double> due_, resided_;
  Rows<float> wait_;
  std::vector<Strand> strands_;
  std::vector<Activity> activity_;
};

}  // namespace

void pass_by_cores(Exec const& exec, Lattices const& lattices, Pass const& pass) {
  auto const run = [&](Index place) {
    thread_local CoreTile tile;
    tile.run(lattices, pass, static_cast<int>(place));
  };
  if (pass.count == 1) return run(0);
  // The schedule is dynamic because tiles at either end of the list may be idle for the whole pass.
  Kokkos::parallel_for("yoke::tasep::pass_by_cores", uneven(exec, pass.count), run);
}

}  // namespace yoke::tasep
