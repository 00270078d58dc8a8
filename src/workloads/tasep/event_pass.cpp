#include <limits>

#include "bookkeeping.hpp"
#include "event_clocks.hpp"
#include "event_hops.hpp"

namespace yoke::tasep {
namespace {

constexpr int most_threads = 128;
constexpr int batch = schedule::drawn_together;

constexpr double never = std::numeric_limits<double>::infinity();

// A team takes a tile's ready events in steps. Those that they make ready form the next step. An
// event's time depends only on the events that it waits for, so their order changes no bit.
template <class Events>
struct TakeEvents {
  EventState state;
  EventPass pass;
  HopKeys keys;
  int room;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int bytes() const {
    return TileCopy::bytes(room) + Events::bytes(room);
  }

  // Takes up to a batch of the `left` events, and returns whether any was before the end.
  KOKKOS_FORCEINLINE_FUNCTION bool take_batch(Events const& events, std::uint16_t const* ready,
                                              int left, EventQueue const& next) const {
    int const count = batch > 1 && left < batch ? left : batch;
    Index level[batch];
    std::uint32_t block[batch];
    std::uint32_t word[batch];
    for (int i = 0; i < batch; ++i) {
      DrawId const id = events.draw_id(ready[i < count ? i : 0]);
      level[i] = id.level;
      block[i] = id.block;
      word[i] = id.word;
    }
    float wait[batch];
    std::uint32_t high[batch];
    std::uint32_t low[batch];
    YOKE_INDEPENDENT
    for (int i = 0; i < batch; ++i) {
      Draw const drawn = draw(keys, Events::purpose, {level[i], block[i], word[i]});
      wait[i] = drawn.wait;
      high[i] = drawn.choice_high;
      low[i] = drawn.choice_low;
    }
    bool took = false;
    for (int i = 0; i < count; ++i) took |= events.take(ready[i], {wait[i], high[i], low[i]}, next);
    return took;
  }

  template <class Member>
  KOKKOS_INLINE_FUNCTION void operator()(Member const& team) const {
    EventTile const tile = pass.tiles(team.league_rank());
    Index& first_needed = state.needed_until(tile.halves[0]);
    Index& second_needed = state.needed_until(tile.halves[1]);
    if (first_needed < pass.number && second_needed < pass.number) return;
    auto* const scratch = static_cast<char*>(team.team_shmem().get_shmem(bytes()));
    TileCopy const copy({state, tile}, scratch, room);
    Events const events(copy, scratch + TileCopy::bytes(room), room);
    int const thread = team.team_rank();
    auto const each = [&, threads = team.team_size()](int count, auto const& visit) {
      YOKE_ROLLED
      for (int i = thread; i < count; i += threads) visit(i);
    };
    int* const moved = copy.queued + 3;

    each(4, [&](int i) { copy.queued[i] = 0; });
    each(tile.bonds, [&](int node) { copy.load(node); });
    each(events.events(), [&](int event) { events.load(event); });
    quick_barrier(team);
    each(events.events(), [&](int event) {
      copy.tokens[event] = events.first_tokens(event);
      copy.queue(0).add_if(copy.tokens[event] == TileCopy::both, event);
    });
    quick_barrier(team);
    bool took = false;
    int step = 0;
    for (; step < pass.steps && *copy.queue(step).size != 0; ++step) {
      if (thread == 0) *copy.queue(step + 2).size = 0;
      EventQueue const now = copy.queue(step);
      EventQueue const next = copy.queue(step + 1);
      int const size = *now.size;
      each((size + batch - 1) / batch, [&](int i) {
        took |= take_batch(events, now.events + i * batch, size - i * batch, next);
      });
      quick_barrier(team);
    }
    if (took) or_in_team(moved, 1);
    quick_barrier(team);
    if (*moved == 0) return;
    each(tile.bonds, [&](int node) { copy.store(node); });
    each(events.events(), [&](int event) { events.store(event); });
    if (thread != 0) return;
    // Events that were left in the queue may be at the ends of the next pass's tiles.
    Index const until = pass.number + (step == pass.steps ? 2 : 1);
    first_needed = second_needed = until;
    Kokkos::atomic_fetch_max(&state.needed_until(state.needed_until.size() - 1), until);
  }
};

template <class Events>
void launch(Exec const& exec, EventState const& state, EventPass const& pass, int threads) {
  TakeEvents<Events> const kernel{state, pass, HopKeys(state.seed),
                                  TileCopy::room_for(pass.widest)};
  auto const policy = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>,
                                         Kokkos::LaunchBounds<most_threads, 1>>(
                          exec, pass.tiles.extent_int(0), team_threads(threads))
                          .set_chunk_size(1)
                          .set_scratch_size(0, Kokkos::PerTeam(kernel.bytes()));
  Kokkos::parallel_for("yoke::tasep::take_events", by_argument(policy), kernel);
}

void draw_first_rings(Exec const& exec, EventState const& state,
                      DeviceVector<EventTile const> const& tiles) {
  HopKeys const keys(state.seed);
  Kokkos::parallel_for(
      "yoke::tasep::start_clocks",
      by_argument(Teams(exec, tiles.extent_int(0), team_threads(most_threads))),
      KOKKOS_LAMBDA(Team const& team) {
        TilePlace const place(state, tiles(team.league_rank()));
        ClockCells const cells(place);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, cells.count()), [&](int cell) {
          state.rings_at(place.slot(cells.first_node(cell))) =
              draw(keys, Clocks::purpose, {0, cells.block(cell), 3}).wait / cells.total_rate(cell);
        });
      });
}

}  // namespace

void start_clocks(Exec const& exec, EventState& state, DeviceVector<EventTile const> const& tiles) {
  allocate(exec, state.rings, "rings", state.counts.size());
  allocate(exec, state.rings_at, "rings_at", state.counts.size());
  Kokkos::deep_copy(exec, state.rings_at, never);
  draw_first_rings(exec, state, tiles);
}

void take_events(Exec const& exec, EventState const& state, EventPass const& pass) {
  static_assert(TileCopy::bytes(TileCopy::room_for(most_event_bonds)) +
                    Clocks::bytes(TileCopy::room_for(most_event_bonds)) <=
                team_scratch_bytes);
  int const threads = std::min(round_up(pass.ready, warp_size), most_threads);
  state.rings.size() > 0 ? launch<Clocks>(exec, state, pass, threads)
                         : launch<Hops>(exec, state, pass, threads);
}

void close_books(Exec const& exec, EventState const& state,
                 DeviceVector<EventTile const> const& tiles) {
  Kokkos::parallel_for(
      "yoke::tasep::close_books",
      by_argument(Teams(exec, tiles.extent_int(0), team_threads(most_threads))),
      KOKKOS_LAMBDA(Team const& team) {
        TilePlace const place(state, tiles(team.league_rank()));
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, place.tile.bonds), [&](int node) {
          Index const slot = place.slot(node);
          double const arrived = state.occupied(slot) != 0 ? state.crossed(slot - 1) : never;
          state.moment(slot) = place.record(place.bond(node), state.counts(slot), arrived, never,
                                            state.moment(slot), state.residence(slot));
        });
      });
}

int moments_passed(Exec const& exec, EventState const& state) {
  auto const lattices = state.lattices;
  auto const moment = state.moment;
  bool const ring = state.ring;
  int passed = 0;
  Kokkos::parallel_reduce(
      "yoke::tasep::moments_passed", Range(exec, 0, lattices.extent_int(0)),
      KOKKOS_LAMBDA(Index i, int& least) {
        int const exit = moment(lattices(i).slot + lattices(i).sites);
        int const entry = ring ? exit : moment(lattices(i).slot);
        least = entry < least ? entry : least;
        least = exit < least ? exit : least;
      },
      Kokkos::Min<int>(passed));
  if (state.rings.size() == 0) return passed;

  auto const rings_at = state.rings_at;
  double earliest = 0;
  Kokkos::parallel_reduce(
      "yoke::tasep::earliest_clock", Range(exec, 0, static_cast<Index>(rings_at.size())),
      KOKKOS_LAMBDA(Index slot, double& least) {
        if (rings_at(slot) < least) least = rings_at(slot);
      },
      Kokkos::Min<double>(earliest));
  std::vector<Moment> const moments = to_host(exec, state.moments);
  int complete = 0;
  while (complete < passed && moments[complete].time < earliest) ++complete;
  return complete;
}

}  // namespace yoke::tasep
