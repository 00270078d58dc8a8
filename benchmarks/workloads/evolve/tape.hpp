#pragma once

#include <vector>

#include "workloads/evolve/controllers.hpp"

// Recorded actions, to time the physics alone on the very episodes that networks played.
namespace yoke::evolve {

using Tape = std::vector<std::vector<float>>;  // (tally, step * actions)

// Passes everything on, and keeps the answers.
class Recorder final : public Controllers {
 public:
  Recorder(Controllers& source, int actions, Tape& tape)
      : source_(source), actions_(actions), tape_(tape), tally_(source.slots()) {}

  [[nodiscard]] int slots() const override { return source_.slots(); }
  [[nodiscard]] float* observation(int slot) override { return source_.observation(slot); }
  void hurry(double seconds) override { source_.hurry(seconds); }
  void settle() override { source_.settle(); }

  void ask(Question const* questions, int count, int live) override {
    for (int i = 0; i < count; ++i) tally_[questions[i].slot] = questions[i].tally;
    source_.ask(questions, count, live);
  }

  // A rollout stops asking for an answer once it has it.
  [[nodiscard]] float const* answer(int slot) override {
    float const* const action = source_.answer(slot);
    auto& track = tape_[tally_[slot]];
    if (action != nullptr) track.insert(track.end(), action, action + actions_);
    return action;
  }

 private:
  Controllers& source_;
  int actions_;
  Tape& tape_;
  std::vector<int> tally_;
};

// Answers at once.
class Playback final : public Controllers {
 public:
  Playback(Tape const& tape, int actions, int slots)
      : tape_(tape), actions_(actions), slots_(slots) {}

  [[nodiscard]] int slots() const override { return static_cast<int>(slots_.size()); }
  [[nodiscard]] float* observation(int slot) override { return slots_[slot].observation; }
  [[nodiscard]] float const* answer(int slot) override { return slots_[slot].answer; }

  void ask(Question const* questions, int count, int /*live*/) override {
    for (int i = 0; i < count; ++i) {
      auto const& [slot, genome, tally, step] = questions[i];
      slots_[slot].answer = &tape_[tally].at(step * actions_);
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

}  // namespace yoke::evolve
