#include "state.hpp"

namespace yoke::life {
namespace {

KOKKOS_INLINE_FUNCTION Sprite sprite_of(State const& state, Disc const& disc, int side) {
  auto const scaled = [&](int length) {
    Index const parts = (Index{length} << 16U) / side;
    return static_cast<std::uint16_t>(parts < 0xffff ? parts : 0xffff);
  };
  Sprite sprite = {scaled(disc.x), scaled(disc.y), scaled(disc.radius), Sprite::seed, 0};
  if (is_ripe(disc)) {
    sprite.kind = Sprite::food;
  } else if (int const slot = disc.index - state.rules.particles; slot >= 0) {
    sprite.kind = Sprite::creature;
    sprite.heading = static_cast<std::uint32_t>(state.creatures(slot).heading) >> 24U;
  } else if (disc.index >= state.rules.food) {
    sprite.kind = Sprite::obstacle;
  }
  return sprite;
}

}  // namespace

void draw(Exec const& exec, State const& state, int side, DeviceVector<Sprite> const& sprites) {
  auto* const count = reinterpret_cast<int*>(sprites.data());
  Kokkos::deep_copy(exec, DeviceVector<int>(count, 1), 0);
  constexpr int lanes = 32;
  Kokkos::parallel_for(
      "yoke::life::draw", by_argument(Range(exec, 0, lanes)), KOKKOS_LAMBDA(Index lane) {
        auto const add = [&](int, Disc const& disc, Offset) {
          if (disc.x >= side || disc.y >= side) return;
          int const next = 1 + Kokkos::atomic_fetch_add(count, 1);
          if (next < sprites.extent_int(0)) sprites(next) = sprite_of(state, disc, side);
        };
        state.cells.near(side / 2, side / 2, side / 2 + 1, add, {static_cast<int>(lane), lanes});
      });
}

void count_current(Exec const& exec, State const& state) {
  Index const lanes = schedule::workers(1 << 15);
  Index const share = math::divide_up(Index{state.capacity()}, lanes);
  Kokkos::parallel_for(
      "yoke::life::count_bodies", by_argument(Range(exec, 0, lanes)), KOKKOS_LAMBDA(Index lane) {
        Index ripe = 0;
        Index x = 0;
        Index y = 0;
        for (Index i = 0; i < share; ++i) {
          Index const place = schedule::interleaved ? i * lanes + lane : lane * share + i;
          if (place >= state.step_counts(0).bodies) break;
          ripe += is_ripe(state.cells[place]) ? 1 : 0;
          x += state.momenta(place).x;
          y += state.momenta(place).y;
        }
        state.counters.add(lane, Count::ripe, ripe);
        state.counters.add(lane, Count::momentum_x, x);
        state.counters.add(lane, Count::momentum_y, y);
      });
  Kokkos::parallel_for(
      "yoke::life::count_creatures", by_argument(Range(exec, 0, state.rules.pool)),
      KOKKOS_LAMBDA(Index slot) {
        if (state.brains.sizes(slot) == 0) return;
        Creature const& creature = state.creatures(slot);
        state.counters.add(slot, Count::population, 1);
        state.counters.add(slot, Count::held, creature.energy);
        state.counters.add(slot, Count::neurons, creature.neurons);
        state.counters.add(slot, Count::links, creature.links);
        state.counters.add(slot, Count::generations, creature.generation);
      });
}

void begin_batch(Exec const& exec, State const& state) {
  PhaseStart const start = state.start(colliding);
  Kokkos::parallel_for(
      "yoke::life::begin", Range(exec, 0, 1), KOKKOS_LAMBDA(Index) { start(); });
}

void report(Exec const& exec, State const& state, Report* pinned) {
  Kokkos::parallel_for(
      "yoke::life::report", by_argument(Range(exec, 0, Census::kinds)), KOKKOS_LAMBDA(Index kind) {
        if (kind == 0) {
          state.start(waiting)();
          pinned->step_counts = state.step_counts(0);
          state.step_counts(0).logged = 0;
        }
        Index sum = 0;
        for (int copy = 0; copy < state.counters.copies.extent_int(0); ++copy)
          sum += state.counters.copies(copy, kind);
        pinned->counts[kind] = sum;
      });
  Kokkos::deep_copy(exec, state.counters.copies, 0);
}

Index count_overlaps(Exec const& exec, State const& state) {
  Index total = 0;
  Kokkos::parallel_reduce(
      "yoke::life::count_overlaps", by_argument(Range(exec, 0, state.capacity())),
      KOKKOS_LAMBDA(Index place, Index & sum) {
        if (place >= state.step_counts(0).bodies) return;
        state.cells.owned_overlaps(place, [&](int, int, Offset) { ++sum; });
      },
      total);
  return total;
}

void export_bodies(Exec const& exec, State const& state, DeviceVector<Body> const& bodies) {
  Kokkos::parallel_for(
      "yoke::life::export", by_argument(Range(exec, 0, state.capacity())), KOKKOS_LAMBDA(Index i) {
        if (i < state.rules.pool && state.brains.sizes(i) == 0)
          bodies(state.rules.particles + i) = {};
        if (i >= state.step_counts(0).bodies) return;
        Disc const disc = state.cells[i];
        Momentum const momentum = state.momenta(i);
        bodies(body_of(disc)) = {disc.x,     disc.y,    disc.radius, is_ripe(disc) ? 1 : 0,
                                 momentum.x, momentum.y};
      });
}

void import_bodies(Exec const& exec, State const& state, DeviceVector<Body> const& bodies,
                   int step) {
  int const entries = state.capacity();
  Kokkos::parallel_for(
      "yoke::life::import", by_argument(Range(exec, 0, entries)), KOKKOS_LAMBDA(Index i) {
        if (i == 0) {
          StepCounts& step_counts = state.step_counts(0);
          step_counts.step = step;
          step_counts.births = 0;
          step_counts.entries = entries;
        }
        Body const body = bodies(i);
        if (Index const slot = i - state.rules.particles; slot >= 0)
          state.brains.sizes(slot) = body.radius > 0 ? state.creatures(slot).neurons : 0;
        state.ranks(i) = -1;
        if (body.radius == 0) return;
        int const index = static_cast<int>(i) | (body.ripe != 0 ? ripe_bit : 0);
        state.stage(i, {body.x, body.y, body.radius, index}, {body.momentum_x, body.momentum_y});
      });
  scatter_into_cells(exec, state, false);
}

}  // namespace yoke::life
