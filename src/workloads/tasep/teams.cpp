#include "pass.hpp"

namespace yoke::tasep {
namespace {

constexpr int last_cell = strand_cells - 1;

// A strand's residence times, by the step of a pass. With a footprint of 1 they fit in registers.
struct InRegisters {
  static constexpr int unrolled_levels = 2;

  static int scratch_doubles(int /*phases*/) { return 0; }
  YOKE_INLINE static int period(Layout const& /*layout*/) { return 2; }

  YOKE_INLINE InRegisters(double* /*scratch*/, int /*threads*/) {}
  YOKE_INLINE double& resided(int row, int cell) { return values[row][cell]; }

  double values[2][strand_cells] = {};
};

struct InScratch {
  static constexpr int unrolled_levels = 1;

  static int scratch_doubles(int phases) { return phases * strand_cells; }
  YOKE_INLINE static int period(Layout const& layout) { return layout.period; }

  [[nodiscard]] YOKE_INLINE double& resided(int row, int cell) const {
    return scratch[(row * strand_cells + cell) * threads];
  }

  double* scratch;
  int threads;
};

// One load.
struct alignas(16) MeanWaits {
  float cell[strand_cells];
};

template <class Bonds>
struct TeamPass {
  static constexpr bool unrolled = Bonds::unrolled_levels > 1;

  Lattices lattices;
  Pass pass;
  RandomKeys keys;
  int scratch_bytes;

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    int const thread = team.team_rank();
    int const threads = team.team_size();
    int const period = Bonds::period(lattices.layout);
    int const levels = pass.tiles.levels;
    auto const span = pass.tiles.span(lattices.layout, pass.listed(team.league_rank()));
    Index const index = span.begin + thread < span.end ? span.begin + thread : span.end - 1;
    bool const present = index == span.begin + thread;
    Strand const strand =
        lattices.strand(index, present && index >= span.first && index < span.last);

    // Threads trade one time a level, in two rows by turns. Past an end they read a zero.
    auto* const traded = static_cast<double*>(team.team_shmem().get_shmem(scratch_bytes));
    if (thread == 0) traded[threads] = traded[2 * threads + 1] = 0;
    int const left = thread == 0 || strand.position == 0 ? threads : thread - 1;
    int const right = strand.position == lattices.layout.strands - 1 ? threads : thread + 1;

    auto const* const mean_waits = reinterpret_cast<MeanWaits const*>(lattices.mean_waits(strand));
    Bonds bonds{traded + 2 * (threads + 1) + thread, threads};
    double time[strand_cells];
    for (int cell = 0; cell < strand_cells; ++cell)
      time[cell] = pass.from(index * strand_cells + cell);
    int sleep = present ? lattices.sleep(strand, pass.clock.level, levels) : levels;
    bool const keeps_books = strand.owned && sleep < levels;
    if (strand.owned && !lattices.ended(strand)) {
      pass.news(team.league_rank()).busy_level = pass.clock.level;
    }
    if (keeps_books) exchange_residence<true>(strand, bonds);
    double due = lattices.due(strand, pass.clock.level);

    Clock clock = pass.clock;
    for (int step = 0, row = 0; step < levels; step += Bonds::unrolled_levels) {
      YOKE_UNROLLED
      for (int turn = 0; turn < Bonds::unrolled_levels; ++turn) {
        if (unrolled) row = clock.phase = turn;  // The same values, but now known to the compiler.
        double* const trade = traded + (unrolled ? turn : step % 2) * (threads + 1);
        trade[thread] = clock.phase == 0 ? time[last_cell] : time[0];
        // Before the barrier, so that the others have work while one thread keeps its books.
        float wait[strand_cells] = {};
        bool const awake = step + Bonds::unrolled_levels > sleep;
        if (awake) {
          MeanWaits const mean = mean_waits[clock.phase];
          auto const words = keys.words(lattices.random_id(clock.level), strand.index);
          for (int cell = 0; cell < strand_cells; ++cell) {
            wait[cell] = exponential(words[cell]) * mean.cell[cell];
          }
        }
        team.team_barrier();
        if (awake) {
          double const neighbour = trade[clock.phase == 0 ? left : right];
          bool const late = advance(strand, clock, neighbour, wait, time, due, bonds, row);
          if (late && clock.phase == period - 1) {
            due = lattices.review(strand, clock.level);
            if (lattices.ended(strand)) sleep = levels;
          }
        }
        clock.tick(period);
        row = row + 1 < period ? row + 1 : 0;
      }
    }

    if (keeps_books) exchange_residence<false>(strand, bonds);
    if (strand.owned) {
      for (int cell = 0; cell < strand_cells; ++cell)
        pass.to(index * strand_cells + cell) = time[cell];
      if (index == span.first) pass.news(team.league_rank()).time = time[0];
    }
    team.team_barrier();  // A team on the host reuses its scratch for the next tile.
  }

  // Returns whether some hop was later than is due.
  YOKE_INLINE bool advance(Strand const& strand, Clock const& clock, double neighbour,
                           float const* wait, double* time, double due, Bonds& bonds,
                           int row) const {
    Hop hop[strand_cells];
    bool late = false;
    for (int cell = 0; cell < strand_cells; ++cell) {
      double const before = cell > 0 ? time[cell - 1] : neighbour;
      double const after = cell < last_cell ? time[cell + 1] : neighbour;
      hop[cell] = clock.phase == 0 ? next_hop(before, time[cell], wait[cell])
                                   : next_hop(time[cell], after, wait[cell]);
      late |= hop[cell].time > due;
    }
    for (int cell = 0; cell < strand_cells; ++cell) time[cell] = hop[cell].time;
    if (!late) {
      for (int cell = 0; cell < strand_cells; ++cell) {
        bonds.resided(row, cell) += hop[cell].time - hop[cell].arrived;
      }
      return false;
    }
    YOKE_UNROLLED
    for (int cell = 0; cell < strand_cells; ++cell) {
      time[cell] = lattices.settle(strand, clock, cell, hop[cell], bonds.resided(row, cell));
    }
    return true;
  }

  template <bool load>
  YOKE_INLINE void exchange_residence(Strand const& strand, Bonds& bonds) const {
    int const period = Bonds::period(lattices.layout);
    for (int row = 0; row < (unrolled ? period : pass.tiles.phases(period)); ++row) {
      int const phase = unrolled ? row : (pass.clock.phase + row) % period;
      for (int cell = 0; cell < strand_cells; ++cell) {
        double& stored = lattices.residence(lattices.slot(strand, phase, cell));
        if (load) {
          bonds.resided(row, cell) = stored;
        } else {
          stored = bonds.resided(row, cell);
        }
      }
    }
  }
};

template <class Bonds>
void launch(Exec const& exec, Lattices const& lattices, Pass const& pass) {
  int const threads = round_up(pass.tiles.width(), device_is_host ? 1 : 32);
  int const phases = pass.tiles.phases(lattices.layout.period);
  int const bytes = sizeof(double) * (2 * (threads + 1) + threads * Bonds::scratch_doubles(phases));
  auto const policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Tiles::largest_team, 1>>(
                          exec, pass.count, threads)
                          .set_scratch_size(0, Kokkos::PerTeam(bytes));
  Kokkos::parallel_for("yoke::tasep::pass_by_teams", by_argument(policy),
                       TeamPass<Bonds>{lattices, pass, RandomKeys(lattices.seed), bytes});
}

}  // namespace

void pass_by_teams(Exec const& exec, Lattices const& lattices, Pass const& pass) {
  if (lattices.layout.period == 2) {
    launch<InRegisters>(exec, lattices, pass);
  } else {
    launch<InScratch>(exec, lattices, pass);
  }
}

}  // namespace yoke::tasep
