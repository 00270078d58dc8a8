#include "state.hpp"

namespace yoke::life {
namespace {

using neural::Brains;

constexpr int sectors = 8;  // Anticlockwise, from straight ahead.
constexpr int food_inputs = 0;
constexpr int creature_inputs = sectors;
constexpr int obstacle_inputs = 2 * sectors;
constexpr int own_inputs = 3 * sectors;

class Eyes {
 public:
  KOKKOS_INLINE_FUNCTION Eyes(State const& state, int slot)
      : inputs_(&state.brains.fed(slot, 0)),
        ahead_(math::direction(state.creatures(slot).heading)),
        per_sight_(1 / static_cast<float>(state.rules.sight)) {}

  // A sector's input is the closeness of the nearest thing in it.
  KOKKOS_INLINE_FUNCTION void see(int channel, Offset offset) const {
    float const x = static_cast<float>(offset.x) * per_sight_;
    float const y = static_cast<float>(offset.y) * per_sight_;
    float const front = forward(x, y);
    float const left = ahead_.cos * y - ahead_.sin * x;
    int const slanted = (fabsf(left) > fabsf(front)) == (front >= 0) ? 1 : 0;
    int const from_ahead = (front >= 0 ? 0 : 2) + slanted;
    int* const input = inputs_ + channel + (left >= 0 ? from_ahead : sectors - 1 - from_ahead);
    int const closeness = static_cast<int>((1 - sqrtf(x * x + y * y)) * Brains::one);
    if (schedule::sensing_lanes == 1) {
      *input = closeness > *input ? closeness : *input;
    } else {
      Kokkos::atomic_fetch_max(input, closeness);
    }
  }

  KOKKOS_INLINE_FUNCTION void feel(int input, float real) const {
    inputs_[own_inputs + input] = static_cast<int>(math::clamp(real, -1, 1) * Brains::one);
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION float forward(float x, float y) const {
    return ahead_.cos * x + ahead_.sin * y;
  }

 private:
  int* inputs_;
  math::Direction ahead_;
  float per_sight_;
};

KOKKOS_INLINE_FUNCTION void sense_self(State const& state, int slot, Eyes const& eyes) {
  Rules const& rules = state.rules;
  Creature const& creature = state.creatures(slot);
  Momentum const momentum = state.momenta(state.acts(slot).place);
  float const full = mass_of(creature.radius) * rules.speed;
  auto const x = static_cast<float>(momentum.x);
  auto const y = static_cast<float>(momentum.y);
  eyes.feel(0, 1);
  eyes.feel(1, static_cast<float>(creature.energy) / static_cast<float>(rules.birth_energy));
  eyes.feel(2, eyes.forward(x, y) / full);
  eyes.feel(3, eyes.forward(y, -x) / full);
  eyes.feel(4, static_cast<float>(state.acts(slot).meals));
}

KOKKOS_INLINE_FUNCTION void see_walls(Rules const& rules, Disc const& own, Eyes const& eyes) {
  Offset const walls[] = {
      {-own.x, 0}, {0, -own.y}, {rules.size - own.x, 0}, {0, rules.size - own.y}};
  for (Offset const wall : walls) {
    if (wall.shorter_than(rules.sight)) eyes.see(obstacle_inputs, wall);
  }
}

}  // namespace

void sense(Exec const& exec, State const& state) {
  constexpr int lanes = schedule::sensing_lanes;
  // The work is uneven, because living creatures cluster in the first slots.
  Kokkos::parallel_for(
      "yoke::life::sense", by_argument(uneven(exec, Index{state.rules.pool} * lanes, 32)),
      KOKKOS_LAMBDA(Index task) {
        if (task == 0) state.start(sensing)();
        Rules const& rules = state.rules;
        int const slot = static_cast<int>(task / lanes);
        int const lane = static_cast<int>(task % lanes);
        if (state.brains.sizes(slot) == 0) return;
        Eyes const eyes(state, slot);
        Disc const own = state.cells[state.acts(slot).place];
        auto const look = [&](int, Disc const& disc, Offset offset) {
          // Seeds (unripe food) are invisible. Most discs are seeds, so this test comes first.
          if (static_cast<unsigned>(disc.index) < static_cast<unsigned>(rules.food)) return;
          if (disc.index == own.index || !offset.shorter_than(rules.sight)) return;
          int const solid = disc.index < rules.particles ? obstacle_inputs : creature_inputs;
          eyes.see(is_ripe(disc) ? food_inputs : solid, offset);
        };
        state.cells.near(own.x, own.y, rules.sight, look, {lane, lanes});
        if (lane != lanes - 1) return;
        sense_self(state, slot, eyes);
        if (!rules.periodic) see_walls(rules, own, eyes);
      });
}

}  // namespace yoke::life
