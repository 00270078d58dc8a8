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
using Slot = LaneSlot<width>;
using Player = LanePlayer<width>;

#ifndef PPM
#define PPM 8
#endif
// A thread needs all the registers that it can have, and so a multiprocessor holds only so many.
constexpr int packs_per_multiprocessor = device_is_host ? 1 : PPM;

// Starting an episode holds up the whole warp, so its idle lanes start together at this interval.
constexpr int refill_steps = device_is_host ? 1 : 32;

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

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Player player(int lane, Slot& state, float* hot_words) const {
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

// Each thread plays one lane. `scratch` takes the hot words meanwhile, unless it is null.
KOKKOS_FORCEINLINE_FUNCTION void play_lane(FusedRollout const& rollout, int pack, int lane,
                                           float* scratch, bool is_first, int steps) {
  PackMemory const memory(rollout, pack);
  Slot slot = memory.slot(lane);
  if (is_first) slot.trial = lane < rollout.packing.lanes ? Slot::idle : Slot::retired;
  int const moved_words = scratch == nullptr ? 0 : rollout.footprint.hot_words;
  for (int i = 0; i < moved_words; ++i) scratch[i * width + lane] = memory.hot[i * width + lane];
  Player const player = memory.player(lane, slot, scratch == nullptr ? memory.hot : scratch);
  for (int step = 0; step < steps && any_in_warp(slot.trial != Slot::retired); ++step) {
    if (step % refill_steps == 0 && slot.trial == Slot::idle)
      player.take_trial(is_first && step == 0 ? pack * rollout.packing.lanes + lane : -1);
    if (!slot.is_live()) continue;
    player.control();
    step_physics(player.lane);
    player.conclude();
  }
  for (int i = 0; i < moved_words; ++i) memory.hot[i * width + lane] = scratch[i * width + lane];
  memory.slot(lane) = slot;
}

#ifndef KOKKOS_ENABLE_CUDA
template <std::size_t... lane>
void play_vector(FusedRollout const& rollout, int pack, bool is_first, int steps,
                 std::index_sequence<lane...> /*all*/) {
  PackMemory const memory(rollout, pack);
  Player const players[] = {memory.player(lane, memory.slot(lane), memory.hot)...};
  Lane<width> const lanes[] = {players[lane].lane...};
  Pack view = {rollout.engine, lanes, {}};
  for (int step = 0; step < steps; ++step) {
    bool const begins = is_first && step == 0;
    for (int i = 0; i < width; ++i) {
      Slot& slot = players[i].slot;
      if (begins) slot.trial = i < rollout.packing.lanes ? Slot::idle : Slot::retired;
      if (slot.trial == Slot::idle) players[i].take_trial(begins ? pack * rollout.packing.lanes + i : -1);
      if (slot.is_live()) players[i].control();
      view.live_lanes[i] = slot.is_live() ? -1 : 0;
    }
    if (!any(view.live_lanes)) return;
    step_physics(view);
    for (Player const& player : players) {
      if (player.slot.is_live()) player.conclude();
    }
  }
}
#endif

}  // namespace

FusedRollout::FusedRollout(Blueprint const& blueprint, neural::Shape const& controller,
                           model::Randomization const& ranges)
    : engine(blueprint.engine),
      footprint(blueprint.footprint),
      shape(controller),
      randomization(ranges) {
  footprint.place(features, shape.features());
  footprint.place(cells, shape.states() - shape.hidden);
  footprint.place(terms, 2 * shape.columns());
  footprint.place(actions, shape.outputs);
  footprint.place(delayed_actions, static_cast<int>(ranges.delay.high) * shape.outputs);
  footprint.place(running_sums, shape.inputs);
}

double FusedRollout::lane_bytes() const { return footprint.bytes() + slot_bytes; }
double FusedRollout::pack_bytes() const { return width * lane_bytes(); }

// Episodes in a warp wait for each other's branches. So while there are few, each gets a warp.
Packing FusedRollout::packing_for(int trial_count, int slots) const {
  constexpr double most_bytes = 2e9;
  int const widest = device_is_host && !engine.model.world.lockstep ? 1 : width;
  int const wanted = std::min(trial_count, slots);
  int const ppm = getenv("WPM") ? atoi(getenv("WPM")) : packs_per_multiprocessor; // KNOB
  int const packs = std::min({wanted, transfer::multiprocessors() * ppm,
                              static_cast<int>(most_bytes / pack_bytes())});
  int const lanes = std::min(math::divide_up(wanted, packs), widest);
  return {std::min(packs, math::divide_up(wanted, lanes)), lanes};
}

void play_fused(Exec const& exec, FusedRollout const& rollout, bool is_first, int steps) {
  int const hot_bytes = rollout.footprint.hot_words * width * static_cast<int>(sizeof(float));
  constexpr int most_scratch_bytes = 8 * 1024;  // More would leave too little cache.
  int const scratch_bytes = device_is_host || hot_bytes > most_scratch_bytes || getenv("NOS") ? 0 : hot_bytes;
  using Policy =
      Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<warp_size, packs_per_multiprocessor>>;
  auto const teams = Policy(exec, rollout.packing.packs, team_threads(width))
                         .set_scratch_size(0, Kokkos::PerTeam(scratch_bytes));
  Kokkos::parallel_for(
      "yoke::evolution::play_fused", by_argument(teams), KOKKOS_LAMBDA(Team const& team) {
#ifndef KOKKOS_ENABLE_CUDA
        if (rollout.engine.model.world.lockstep) {
          return play_vector(rollout, team.league_rank(), is_first, steps,
                             std::make_index_sequence<width>());
        }
#endif
        void* const scratch = scratch_bytes == 0 ? nullptr : team.team_shmem().get_shmem(scratch_bytes);
        play_lane(rollout, team.league_rank(), team.team_rank(), static_cast<float*>(scratch),
                  is_first, steps);
      });
}

}  // namespace yoke::evolution
