#pragma once

#include <vector>

#include "evolution/rollout.hpp"

// Recorded actions, to time the physics alone on the very episodes that networks played.
namespace yoke::evolution {

using Tape = std::vector<std::vector<float>>;  // (trial, step * actions)

// Passes everything on, and keeps the answers.
class Recorder final : public Inference {
 public:
  Recorder(Inference& source, int width, int slots, Tape& tape)
      : source_(source), actions_(width), tape_(tape), stats_row_(slots) {}

  [[nodiscard]] float* observation(int slot) override { return source_.observation(slot); }
  void flush(double seconds) override { source_.flush(seconds); }
  void synchronize() override { source_.synchronize(); }

  void submit(Request const* requests, int count, int live) override {
    for (int i = 0; i < count; ++i) stats_row_[requests[i].slot] = requests[i].stats_row;
    source_.submit(requests, count, live);
  }

  // A rollout stops asking for an answer once it has it.
  [[nodiscard]] float const* actions(int slot) override {
    float const* const action = source_.actions(slot);
    auto& track = tape_[stats_row_[slot]];
    if (action != nullptr) track.insert(track.end(), action, action + actions_);
    return action;
  }

 private:
  Inference& source_;
  int actions_;
  Tape& tape_;
  std::vector<int> stats_row_;
};

// Answers at once.
class Playback final : public Inference {
 public:
  Playback(Tape const& tape, int width, int slots) : tape_(tape), actions_(width), slots_(slots) {}

  [[nodiscard]] float* observation(int slot) override { return slots_[slot].observation; }
  [[nodiscard]] float const* actions(int slot) override { return slots_[slot].answer; }

  void submit(Request const* requests, int count, int /*live*/) override {
    for (int i = 0; i < count; ++i) {
      auto const& [slot, genome, stats_row, step] = requests[i];
      slots_[slot].answer = &tape_[stats_row].at(step * actions_);
    }
  }

 private:
  struct alignas(128) Slot {
    float observation[24];
    float const* answer;
  };

  Tape const& tape_;
  int actions_;
  std::vector<Slot> slots_;
};

}  // namespace yoke::evolution
