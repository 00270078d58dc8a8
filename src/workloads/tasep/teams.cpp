#include "quick_pass.hpp"

namespace yoke::tasep {
namespace {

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

template <class Bonds>
struct TeamPass {
  static constexpr bool unrolled = Bonds::unrolled_levels > 1;

  Lattices lattices;
  Pass pass;
  HopKeys keys;
  int scratch_bytes;

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    auto* const scratch = static_cast<double*>(team.team_shmem().get_shmem(scratch_bytes));
    TileThread self(team, lattices, pass, scratch);
    if (self.strand.owned && !lattices.ended(self.strand)) {
      pass.status(team.league_rank()).busy_level = pass.clock.level;
    }
    if (!unrolled || !QuickPass(lattices, pass, self).run(team, keys)) {
      sweep(team, self,
            {scratch + TileThread::scratch_doubles(self.threads) + self.thread, self.threads});
    }
    quick_barrier(team);  // A team on the host reuses its scratch for the next tile.
  }

  // The general path, which records each moment as soon as a hop passes it.
  YOKE_INLINE void sweep(Team const& team, TileThread const& self, Bonds bonds) const {
    Strand const& strand = self.strand;
    int const period = Bonds::period(lattices.layout);
    int const levels = pass.tiles.levels;
    float const* const means = lattices.mean_waits(strand);
    double time[strand_cells];
    self.read_front(pass, time);
    int sleep = self.present ? lattices.sleep(strand, pass.clock.level, levels) : levels;
    bool const keeps_books = strand.owned && sleep < levels;
    if (keeps_books) exchange_residence<true>(strand, bonds);
    double due = lattices.due(strand, pass.clock.level);

    Clock clock = pass.clock;
    for (int step = 0, row = 0; step < levels; step += Bonds::unrolled_levels) {
      YOKE_UNROLLED
      for (int turn = 0; turn < Bonds::unrolled_levels; ++turn) {
        if (unrolled) row = clock.phase = turn;  // The same values, but now known to the compiler.
        int const exchange = unrolled ? turn : step % 2;
        self.offer(exchange, clock.phase, time);
        // Drawing before the barrier gives the other threads work while one is in
        // account_for_hop().
        Four<float> waits{};
        bool const awake = step + Bonds::unrolled_levels > sleep;
        if (awake) {
          waits = waits_from(keys.words(lattices.random_id(clock.level), strand.index),
                             means + clock.phase * strand_cells);
        }
        quick_barrier(team);
        if (awake) {
          Hop hop[strand_cells];
          self.hop_all(exchange, clock.phase, time, waits, hop);
          if (book(strand, clock, hop, due, time, bonds, row) && clock.phase == period - 1) {
            lattices.review(strand);
            due = lattices.due(strand, clock.level + 1);
            if (lattices.ended(strand)) sleep = levels;
          }
        }
        clock.tick(period);
        row = row + 1 < period ? row + 1 : 0;
      }
    }
    if (keeps_books) exchange_residence<false>(strand, bonds);
    self.write_front(team, pass, time);
  }

  // Applies the hops, and returns whether any was past `due`.
  YOKE_INLINE bool book(Strand const& strand, Clock const& clock, Hop const* hop, double due,
                        double* time, Bonds& bonds, int row) const {
    bool late = false;
    for (int cell = 0; cell < strand_cells; ++cell) late |= hop[cell].time > due;
    if (!late) {
      for (int cell = 0; cell < strand_cells; ++cell) {
        time[cell] = hop[cell].time;
        bonds.resided(row, cell) += hop[cell].time - hop[cell].arrived;
      }
      return false;
    }
    YOKE_UNROLLED
    for (int cell = 0; cell < strand_cells; ++cell) {
      time[cell] =
          lattices.account_for_hop(strand, clock, cell, hop[cell], due, bonds.resided(row, cell));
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
  int const threads = round_up(pass.tiles.width(), team_threads(32));
  int const phases = pass.tiles.phases(lattices.layout.period);
  int const bytes = sizeof(double) * (TileThread::scratch_doubles(threads) +
                                      threads * Bonds::scratch_doubles(phases));
  auto const policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Tiles::largest_team, 1>>(
                          exec, pass.count, threads)
                          .set_scratch_size(0, Kokkos::PerTeam(bytes));
  Kokkos::parallel_for("yoke::tasep::pass_by_teams", by_argument(policy),
                       TeamPass<Bonds>{lattices, pass, HopKeys(lattices.seed), bytes});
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
