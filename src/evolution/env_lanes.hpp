#pragma once

#include "engines/batched/episode.hpp"
#include "yoke/evolution/vector_env.hpp"

// What a VectorEnv does in each lane of the batched engine, on a core or on a GPU.
namespace yoke::evolution {

// Writes how an environment stands, after a step that earned `reward`.
YOKE_INLINE void write_result(StepArrays const& results, int env, double reward,
                              physics::Ending ending, int end_condition) {
  using physics::Ending;
  constexpr int first_condition = 4;
  results.rewards[env] = static_cast<float>(reward);
  results.truncated[env] = ending == Ending::out_of_time;
  results.terminated[env] = ending != Ending::none && ending != Ending::out_of_time;
  results.endings[env] = ending == Ending::none          ? 0
                         : ending == Ending::out_of_time ? 1
                         : ending == Ending::off_terrain ? 2
                         : ending == Ending::broken      ? 3
                                                         : first_condition + end_condition;
}

// A reset, if it has no actions, or else a step.
struct EnvCall {
  float const* actions;
  bool const* mask;
  bool restarts;
  StepArrays results;
};

struct EnvLane {
  engines::batched::Episode episode;
  RandomId id;
  int delay;
};

// A kernel captures this by value.
struct EnvLanes {
  EnvLanes(engines::batched::Blueprint const& blueprint, model::Randomization const& given,
           int count)
      : engine(blueprint.engine), footprint(blueprint.footprint), ranges(given), envs(count) {
    footprint.place(due_actions, engine.model.motors);
    footprint.place(delayed_actions, static_cast<int>(ranges.delay.high) * engine.model.motors);
  }

  [[nodiscard]] YOKE_INLINE std::size_t words_per_lane() const {
    return footprint.hot_words + footprint.cold_words;
  }

  template <int stride, bool plain>
  [[nodiscard]] YOKE_INLINE engines::batched::Lane<stride, plain> lane(int env) const {
    float* const hot = words + env / stride * stride * words_per_lane() + env % stride;
    return {engine, lanes[env].episode, hot, hot + stride * footprint.hot_words,
            own + std::size_t{1} * env * footprint.own_bytes};
  }

  // Starts an episode or sets the motors, and returns whether the physics is to take a step.
  template <class Lane>
  [[nodiscard]] YOKE_INLINE bool begin(Lane const& lane, int env, EnvCall const& call) const {
    EnvLane& mine = lanes[env];
    int const motors = engine.model.motors;
    auto const queue = lane.floats(delayed_actions);
    mine.episode.state.reward = 0;
    if (call.actions == nullptr || mine.episode.state.ending != physics::Ending::none) {
      if (call.actions == nullptr ? call.mask != nullptr && !call.mask[env] : !call.restarts)
        return false;
      mine.id = next_ids[env];
      ++next_ids[env].item;
      mine.delay = model::NoiseAndDelay(ranges, mine.id).delay;
      for (int i = 0; i < mine.delay * motors; ++i) queue[i] = 0;
      start_episode(lane, mine.id, true, nullptr, 1);
      return true;
    }
    auto const due = lane.floats(due_actions);
    for (int i = 0; i < motors; ++i) {
      float const action = call.actions[std::size_t{1} * env * motors + i];
      float& queued =
          mine.delay > 0 ? queue[mine.episode.state.steps % mine.delay * motors + i] : due[i];
      due[i] = mine.delay > 0 ? queued : action;
      queued = action;
    }
    set_motors(lane, due);
    return true;
  }

  template <class Lane>
  YOKE_INLINE void end(Lane const& lane, int env, EnvCall const& call, bool has_stepped) const {
    if (has_stepped) finish_step(lane);
    model::EpisodeState const state = lane.episode.state;
    bool const is_broken = state.ending == physics::Ending::broken;
    int const count = engine.model.rays.size;
    float* const row = call.results.observations + std::size_t{1} * env * count;
    auto const seen = lane.floats(engine.observation);
    for (int i = 0; i < count; ++i) row[i] = is_broken ? 0 : seen[i];
    if (ranges.noise.high > 0 && !is_broken)
      model::NoiseAndDelay(ranges, lanes[env].id).add_noise(row, count, state.steps);
    if (call.actions == nullptr) return;
    double const reward = is_broken && has_stepped ? -engine.model.fall_penalty : state.reward;
    write_result(call.results, env, reward, state.ending, state.end_condition);
  }

  // Its arrays must be on the host.
  template <int stride>
  [[nodiscard]] Film snapshot(int env) const {
    auto const own_lane = lane<stride, false>(env);
    return {scenery_of(engine.model, own_lane.parts(), own_lane.terrain()),
            {{own_lane.episode.state.steps, 0, poses_of(own_lane)}}};
  }

  engines::batched::Engine engine;
  engines::batched::Footprint footprint;
  model::Randomization ranges;
  int envs;
  engines::batched::Table<float> due_actions, delayed_actions;

  float* words = nullptr;  // (pack, word, lane)
  char* own = nullptr;     // (env, byte)
  EnvLane* lanes = nullptr;
  RandomId* next_ids = nullptr;
};

}  // namespace yoke::evolution
