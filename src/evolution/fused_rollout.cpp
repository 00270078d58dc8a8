#include "core/warp_launch.hpp"
#include "fused_player.hpp"
#include "transfer/device.hpp"

namespace yoke::evolution {
namespace {

using namespace engines::batched;

#ifdef KOKKOS_ENABLE_CUDA
constexpr int width = warp_size;
#else
constexpr int width = vector_lanes;
#endif
using Slot = LaneSlot;
template <bool plain>
using Player = LanePlayer<width, plain>;

// A thread needs all the registers that it can have, and so a multiprocessor holds only so many.
constexpr int packs_per_multiprocessor = device_is_host ? 1 : 8;

// Starting an episode holds up the whole warp, so its idle lanes start together at this interval.
constexpr int refill_steps = device_is_host ? 1 : 32;

// The position iterations that a team waits for in one step.
constexpr int patience = 2 * linear_iterations;

constexpr int slot_bytes = round_up(sizeof(Slot), 16);

// A pack's memory holds its hot words, its cold words, and then each lane's slot and own arrays.
struct PackMemory {
  KOKKOS_INLINE_FUNCTION PackMemory(FusedRollout const& played, int pack)
      : rollout(played), lane_bytes(slot_bytes + played.footprint.own_bytes) {
    Footprint const& footprint = rollout.footprint;
    Index const words = footprint.hot_words + footprint.cold_words;
    hot = reinterpret_cast<float*>(rollout.memory + pack * width * (4 * words + lane_bytes));
    cold = hot + width * footprint.hot_words;
    own = reinterpret_cast<char*>(hot + width * words);
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Slot& slot(int lane) const {
    return *reinterpret_cast<Slot*>(own + lane * lane_bytes);
  }

  template <bool plain>
  [[nodiscard]] KOKKOS_INLINE_FUNCTION Player<plain> player(int lane, Slot& state,
                                                            float* hot_words) const {
    return {rollout,
            state,
            {rollout.engine, state.episode, hot_words + lane, cold + lane,
             own + lane * lane_bytes + slot_bytes}};
  }

  FusedRollout const& rollout;
  int lane_bytes;
  float* hot;
  float* cold;
  char* own;
};

// Each thread plays one lane. `scratch` takes the slots and the hot words meanwhile, if they fit.
//
// A step has far more code than a multiprocessor's instruction cache holds. So a team's warps wait
// for each other before and after the physics, and fetch most instructions once.
template <bool fits, bool plain>
KOKKOS_FORCEINLINE_FUNCTION void play_lane(FusedRollout const& rollout, int pack, int lane,
                                           char* scratch, bool is_first, int steps) {
  PackMemory const memory(rollout, pack);
  float* const hot = fits ? reinterpret_cast<float*>(scratch + width * sizeof(Slot)) : memory.hot;
  Slot& slot = fits ? reinterpret_cast<Slot*>(scratch)[lane] : memory.slot(lane);
  int const moved_words = fits ? rollout.footprint.hot_words : 0;
  if (fits) slot = memory.slot(lane);
  for (int i = 0; i < moved_words; ++i) hot[i * width + lane] = memory.hot[i * width + lane];
  auto const player = memory.player<plain>(lane, slot, hot);
  if (is_first) player.begin(pack, lane);
  auto const run = [&](bool wanted, auto const& phase) YOKE_INLINED {
    if (wanted && slot.is_live()) phase();
    any_in_warp(true);  // Its lanes start the next phase together.
  };
  for (int step = 0; step < steps && any_in_team(slot.trial != Slot::retired); ++step) {
    if (step % refill_steps == 0 && slot.awaits_trial()) player.take_trial();
    run(slot.unfinished == 0, [&]() YOKE_INLINED { player.control(); });
    any_in_team(true);
    step_physics(player.lane, patience, slot.unfinished, run);
    any_in_team(true);
    if (slot.is_live() && slot.unfinished == 0) player.conclude();
  }
  for (int i = 0; i < moved_words; ++i) memory.hot[i * width + lane] = hot[i * width + lane];
  if (fits) memory.slot(lane) = slot;
}

#ifndef KOKKOS_ENABLE_CUDA
template <bool plain, std::size_t... lane>
void play_vector(FusedRollout const& rollout, int pack, bool is_first, int steps,
                 std::index_sequence<lane...> /*all*/) {
  PackMemory const memory(rollout, pack);
  Player<plain> const players[] = {memory.player<plain>(lane, memory.slot(lane), memory.hot)...};
  Lane<width, plain> const lanes[] = {players[lane].lane...};
  Pack<plain> view = {rollout.engine, lanes, {}};
  for (int i = 0; is_first && i < width; ++i) players[i].begin(pack, i);
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < width; ++i) {
      Slot& slot = players[i].slot;
      if (slot.awaits_trial()) players[i].take_trial();
      if (slot.is_live()) players[i].control();
      view.live_lanes[i] = slot.is_live() ? -1 : 0;
    }
    if (!any(view.live_lanes)) return;
    step_physics(view);
    for (auto const& player : players) {
      if (player.slot.is_live()) player.conclude();
    }
  }
}
#endif

template <bool fits, bool plain>
struct PlayPack {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int pack, int lane, char* scratch) const {
#ifndef KOKKOS_ENABLE_CUDA
    if (rollout.engine.model.world.lockstep)
      return play_vector<plain>(rollout, pack, is_first, steps, std::make_index_sequence<width>());
#endif
    play_lane<fits, plain && !device_is_host>(rollout, pack, lane, scratch, is_first, steps);
  }

  FusedRollout rollout;
  bool is_first;
  int steps;
};

int scratch_bytes_of(FusedRollout const& rollout) {
  return static_cast<int>(width * (rollout.footprint.hot_words * sizeof(float) + sizeof(Slot)));
}

// The rest of a multiprocessor's memory is its cache.
int packs_in_scratch(FusedRollout const& rollout) {
  if (device_is_host) return 0;
  return transfer::multiprocessor_limits().scratch_bytes * 5 / 6 / scratch_bytes_of(rollout);
}

template <bool fits, bool plain>
void launch(Exec const& exec, FusedRollout const& rollout, bool is_first, int steps, int bytes) {
  Packing const& packing = rollout.packing;
  for_warps<packs_per_multiprocessor>("yoke::evolution::play_fused", exec, packing.teams,
                                      packing.packs / packing.teams, bytes,
                                      PlayPack<fits, plain>{rollout, is_first, steps});
}

}  // namespace

FusedRollout::FusedRollout(Blueprint const& blueprint, neural::Shape const& controller,
                           model::Randomization const& ranges)
    : engine(blueprint.engine),
      footprint(blueprint.footprint),
      shape(controller),
      randomization(ranges) {
  footprint.place(units, shape.widest());
  footprint.place(cells, shape.memories());
  footprint.place(terms, std::max(2 * shape.columns(), shape.widest()));
  footprint.place(actions, shape.outputs);
  footprint.place(delayed_actions, static_cast<int>(ranges.delay.high) * shape.outputs);
  footprint.place(running_sums, shape.inputs);
}

double FusedRollout::lane_bytes() const { return footprint.bytes() + slot_bytes; }
double FusedRollout::pack_bytes() const { return width * lane_bytes(); }

Packing FusedRollout::packing_for(int trial_count, int slots) const {
  constexpr double most_bytes = 2e9;
  int const widest = device_is_host && !engine.model.world.lockstep ? 1 : width;
  int const wanted = std::min(trial_count, slots);
  int const affordable = std::max(static_cast<int>(most_bytes / pack_bytes()), 1);
  int const teams = std::min({wanted, transfer::multiprocessors(), affordable});
  int const per_team = math::divide_up(wanted, teams);
  int packs =
      std::min({math::divide_up(per_team, widest), packs_per_multiprocessor, affordable / teams});
  // Fewer packs in scratch memory are faster than more without it, up to a point.
  if (int const fitting = packs_in_scratch(*this); 2 * fitting >= packs)
    packs = std::min(packs, fitting);
  int const lanes = std::min(math::divide_up(per_team, packs), widest);
  return {teams, teams * packs, lanes, std::min(teams * packs * lanes, wanted)};
}

void play_fused(Exec const& exec, FusedRollout const& rollout, bool is_first, int steps) {
  constexpr bool fits = !device_is_host;
  if (fits && rollout.packing.packs / rollout.packing.teams > packs_in_scratch(rollout))
    return launch<false, false>(exec, rollout, is_first, steps, 0);
  int const bytes = fits ? scratch_bytes_of(rollout) : 0;
  if (rollout.engine.is_plain) return launch<fits, true>(exec, rollout, is_first, steps, bytes);
  launch<fits, false>(exec, rollout, is_first, steps, bytes);
}

}  // namespace yoke::evolution
