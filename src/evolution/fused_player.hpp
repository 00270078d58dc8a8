#pragma once

#include "engines/batched/episode.hpp"
#include "fused_rollout.hpp"
#include "neural/lane_forward.hpp"

namespace yoke::evolution {

// What a lane is doing.
struct LaneSlot {
  static constexpr int retired = -1;  // No trials are left.
  static constexpr int idle = -2;

  // Turns a trial's number into the mark of a lane that is about to start it, and back.
  static YOKE_INLINE int assigned(int number) { return idle - 1 - number; }

  [[nodiscard]] YOKE_INLINE bool awaits_trial() const { return trial <= idle; }
  [[nodiscard]] YOKE_INLINE bool is_live() const { return trial >= 0; }

  engines::batched::Episode episode;
  int trial, genome;
  int unfinished;  // As in step_physics().
  int delay, last_step;
  bool wants_sums;
};

// All that a lane does apart from the physics.
template <int stride, bool plain>
struct LanePlayer {
  // Gives the lane its first trial, or retires it if it is not in use.
  YOKE_INLINE void begin(int pack, int number) const {
    int const place = pack * rollout.packing.lanes + number;
    slot.unfinished = 0;
    slot.trial = number < rollout.packing.lanes && place < rollout.packing.slots
                     ? slot.assigned(place)
                     : slot.retired;
  }

  // Starts the lane's first trial, or else the next that nobody has.
  YOKE_INLINE void take_trial() const {
    slot.trial = slot.trial == slot.idle
                     ? rollout.packing.slots + claim_together(&rollout.counters[0])
                     : slot.assigned(slot.trial);
    if (slot.trial >= rollout.trials.size) {
      slot.trial = slot.retired;
      return;
    }
    FusedTrial const trial = rollout.trials[slot.trial];
    neural::Shape const& shape = rollout.shape;
    slot.genome = trial.genome;
    slot.last_step = trial.steps;
    slot.wants_sums = trial.sums_row != FusedTrial::unwanted;
    slot.delay = model::NoiseAndDelay(rollout.randomization, trial.id).delay;
    start_episode(lane, trial.id, trial.id.purpose == Purpose::training_episode,
                  genome() + shape.genes(), trial.terrain);
    for (int i = 0; i < shape.hidden; ++i) lane.store(rollout.units, i, 0.0F);
    for (int i = 0; i < shape.memories(); ++i) lane.store(rollout.cells, i, 0.0F);
    for (int i = 0; i < slot.delay * shape.outputs; ++i)
      lane.store(rollout.delayed_actions, i, 0.0F);
    for (int i = 0; i < shape.inputs; ++i) lane.store(rollout.running_sums, i, ObservationSums());
  }

  // Adds it to the sums, and normalises it. A GPU loads several values before it waits for any.
  YOKE_INLINE void take_in_observation() const {
    constexpr int group = 4;
    int const inputs = rollout.shape.inputs;
    int first = 0;
    YOKE_ROLLED
    for (; first + group <= inputs; first += group) take_in<group>(first);
    YOKE_ROLLED
    for (; first < inputs; ++first) take_in<1>(first);
  }

  template <int count>
  YOKE_INLINE void take_in(int first) const {
    auto const observation = lane.floats(rollout.engine.observation) + first;
    float const* const mean = rollout.mean_and_scale + first;
    float const* const scale = mean + rollout.shape.inputs;
    struct {
      ObservationSums of[count];
    } sums = {};
    FusedRollout::Table<decltype(sums)> const table = {rollout.running_sums.first +
                                                       first * rollout.running_sums.width};
    if (slot.wants_sums) sums = lane.load(table, 0);
    float values[count];
    float normalised[count];
    for (int i = 0; i < count; ++i) {
      values[i] = observation[i];
      normalised[i] = neural::normalised(values[i], mean[i], scale[i]);
    }
    for (int i = 0; i < count; ++i) observation[i] = normalised[i];
    if (!slot.wants_sums) return;
    for (int i = 0; i < count; ++i) {
      sums.of[i].plain += values[i];
      sums.of[i].squares += double{values[i]} * values[i];
    }
    lane.store(table, 0, sums);
  }

  // Turns the observation into the motors' commands.
  YOKE_INLINE void control() const {
    if (slot.episode.is_opening) return;
    neural::Shape const& shape = rollout.shape;
    auto const features = lane.floats(rollout.engine.observation);
    auto const actions = lane.floats(rollout.actions);
    int const step = slot.episode.state.steps;
    if (rollout.randomization.noise.high > 0) {
      model::NoiseAndDelay(rollout.randomization, rollout.trials[slot.trial].id)
          .add_noise(features, shape.inputs, step);
    }
    take_in_observation();
    neural::LaneNetwork<engines::batched::Strided<stride>>{
        shape, genome(), features, lane.floats(rollout.cells), lane.floats(rollout.terms)}
        .forward(actions);
    for (int i = 0; slot.delay > 0 && i < shape.outputs; ++i) {
      float& queued = lane.floats(rollout.delayed_actions)[step % slot.delay * shape.outputs + i];
      float const due = queued;
      queued = actions[i];
      actions[i] = due;
    }
    set_motors(lane, actions);
  }

  // Observes and rewards. If that ends the episode, it reports the outcome and frees the lane.
  YOKE_INLINE void conclude() const {
    bool const goes_on = finish_step(lane);
    auto& state = slot.episode.state;
    if (goes_on && state.steps < slot.last_step) return;
    if (goes_on) state.ending = physics::Ending::out_of_time;
    FusedTrial const trial = rollout.trials[slot.trial];
    // Where the lead ends tells episodes apart. Adding 0 drops the sign of a zero.
    auto const place = lane.load(rollout.engine.poses, rollout.engine.model.lead).linear +
                       engines::batched::Vec2();
    rollout.outcomes[slot.trial] = {
        state.reward,
        state.ending == physics::Ending::broken ? 0 : math::bit_cast<std::uint64_t>(place),
        state.steps, state.ending, state.end_condition};
    int const inputs = rollout.shape.inputs;
    for (int i = 0; slot.wants_sums && i < inputs; ++i) {
      ObservationSums const sums = lane.load(rollout.running_sums, i);
      rollout.sums[Index{2} * inputs * trial.sums_row + i] = sums.plain;
      rollout.sums[Index{2} * inputs * trial.sums_row + inputs + i] = sums.squares;
    }
    int const terms = rollout.engine.model.terms;
    for (int i = 0; trial.terms_row != FusedTrial::unwanted && i < terms; ++i)
      rollout.reward_terms[Index{terms} * trial.terms_row + i] =
          lane.array(rollout.engine.terms)[i];
    Kokkos::atomic_add(&rollout.counters[1], 1);
    slot.trial = slot.idle;
  }

  [[nodiscard]] YOKE_INLINE float const* genome() const {
    return rollout.genomes + Index{slot.genome} * rollout.stride;
  }

  FusedRollout const& rollout;
  LaneSlot& slot;
  engines::batched::Lane<stride, plain> lane;
};

}  // namespace yoke::evolution
