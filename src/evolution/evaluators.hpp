#pragma once

#include "engines/recorded/recording.hpp"
#include "rollout.hpp"

namespace yoke::evolution {

class DeviceInference;

TaskSpec spec_of(physics::Task const& task);

// Steps a task on host threads, while the networks run wherever their genomes are.
class SteppedEvaluator final : public Evaluator {
 public:
  SteppedEvaluator(std::shared_ptr<physics::Task const> played, Schedule const& schedule);

  std::vector<Outcome> evaluate(Genomes const& genomes, std::vector<Trial> const& trials) override;
  Pending submit(Genomes const& genomes, std::vector<Trial> const& trials) override;
  [[nodiscard]] int episodes(Purpose purpose, int asked) const override {
    return task_->judging_episodes(purpose, asked);
  }

  // Plays this process's part of the trials. The partition has no more slots than schedule_for().
  std::vector<Outcome> evaluate_part(Genomes const& genomes, std::vector<Trial> const& trials,
                                     WorkPartition const& partition);

  // Returns the schedule with its automatic choices made.
  [[nodiscard]] Schedule schedule_for(int genes, bool on_device) const;

 private:
  std::shared_ptr<physics::Task const> task_;
  Schedule schedule_;
  std::shared_ptr<DeviceInference> device_;
};

// Returns an evaluator that reads the recording's windows in one kernel, with nothing crossing to
// the host between rows. Its genomes must be on the device.
std::shared_ptr<Evaluator> make_recorded_evaluator(
    std::shared_ptr<engines::Recording const> recording, Schedule schedule);

// So many teams fill a GPU, where no host thread has to keep up with them.
constexpr int recorded_slots = 8192;

}  // namespace yoke::evolution
