#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "yoke/neural/policy.hpp"
#include "yoke/neural/route.hpp"
#include "yoke/physics/task.hpp"
#include "yoke/search/settings.hpp"

// The one way to play episodes: genomes and episode ids go in, and returns and statistics come out.
namespace yoke::evolution {

// What a search must know of a task.
struct TaskSpec {
  int observations = 0;
  int actions = 0;
  double worst_reward = -1e9;  // The score of a broken episode.
  int body_genes = 0;          // They follow the controller's genes, and start at 0.
  physics::Labels labels = {};
};

// Controllers of one shape, numbered from 0: policies on the host, or rows in device memory.
struct Genomes {
  // Returns one of them on the host. Copying it from the device needs the thread that runs Kokkos.
  [[nodiscard]] neural::Policy policy(int genome) const;

  // For rows on the device, there is one: it has their shape, mean, scale and number of body genes.
  std::vector<neural::Policy> policies;
  float const* device_rows = nullptr;  // Each is a genome as in neural::Shape, then its body genes.
  int rows = 0, stride = 0;
};

// How a curriculum eases a training episode.
struct Easing {
  float terrain = 1;  // The share of their size that obstacles and bumps have.
  int steps = std::numeric_limits<int>::max();  // It ends after so many.
};

// An episode that one genome is to play.
struct Trial {
  int genome = 0;
  RandomId id;  // All of the episode's random numbers must come from this. It has the Purpose too.
  bool wants_sums = false;  // Asks for Outcome::observation_sums.
  int film_steps = 0;       // If not 0, asks for Outcome::film, and ends after so many steps.
  int film_stride = 1;      // The steps between two frames.
  Easing easing = {};
  bool films_signals = false;  // Asks for a Frame's signals, even of a task with nothing to draw.
};

struct Film {
  struct Frame {
    int step;
    double reward;  // Summed over the steps so far, as the terms are.
    std::vector<physics::Pose> poses;
    // The signals. The action answers the observation, so the last frame has none.
    std::vector<float> observation = {}, action = {};
    std::vector<double> reward_terms = {};
  };

  physics::Scenery scenery;
  std::vector<Frame> frames;
};

// What came of a trial. An evaluator need only give the first two.
struct Outcome {
  double reward = 0;  // The return. If it is not finite, the episode counts as broken.
  int steps = 0;
  physics::Ending ending = physics::Ending::out_of_time;
  int end_condition = -1;  // These two are as in physics::Episode.
  std::vector<double> reward_terms = {};
  // Each observation's sum over the steps, and then each one's sum of squares. Without these,
  // observations are not normalised, and MAP-Elites cannot run.
  std::vector<double> observation_sums = {};
  std::uint64_t fingerprint = 0;    // It tells apart episodes that have equal scores.
  std::shared_ptr<Film> film = {};  // Null if there was nothing to record.
};

// Seconds, as the mean over the host's threads.
struct Timing {
  double physics = 0;
  double networks = 0;  // Running them, or handing them to the device.
  double waiting = 0;   // For the device, other threads or other ranks.
  double search = 0;
};

class Evaluator {
 public:
  explicit Evaluator(TaskSpec spec) : task(std::move(spec)) {}
  virtual ~Evaluator() = default;

  // Returns an outcome for each trial, in order. Each must depend only on its genome and its id.
  virtual std::vector<Outcome> evaluate(Genomes const& genomes,
                                        std::vector<Trial> const& trials) = 0;

  // Starts on the trials of policies on the host, where that can go on beside other evaluators'
  // work. The result gives their outcomes, and waits or plays them if it must. It may be called
  // again if it throws, and it must not outlive the evaluator.
  using Pending = std::function<std::vector<Outcome>()>;
  virtual Pending submit(Genomes const& genomes, std::vector<Trial> const& trials) {
    return [this, genomes, trials] { return evaluate(genomes, trials); };
  }

  // Returns how many validation or test episodes there are, where the user asks for `asked`.
  [[nodiscard]] virtual int episodes(Purpose /*purpose*/, int asked) const { return asked; }

  // Returns the validation or test episodes of a seed, for one genome. They are always the same.
  [[nodiscard]] std::vector<Trial> judging_trials(std::uint64_t seed, Purpose purpose, int asked,
                                                  int genome = 0) const;

  TaskSpec const task;
  Timing timing;  // evaluate() adds to it, and a caller may clear it.

  // If this evaluator only approximates the task, the one that plays it exactly. That one then has
  // the last word: it validates and tests, with policies on the host.
  std::shared_ptr<Evaluator> oracle;

  // Observations are normalised by the sums of at most so many episodes of a generation.
  int observed_episodes = std::numeric_limits<int>::max();

  // If this evaluator spreads its trials over processes, those and this one's own evaluator. A
  // search that is sharded over them then needs no process to see all trials.
  search::Shards shards;
  std::shared_ptr<Evaluator> local;
};

// How episodes share the machine. It changes no result. `yoke init evolve` explains the members.
struct Schedule {
  static constexpr int automatic = -1;
  static constexpr int max_slots = 1 << 16;

  int cohorts = automatic;  // 0: the thread that steps a world also runs its network.
  int slots = automatic;    // The episodes under way at once.
  neural::Route route = {neural::Transfer::mapped, neural::Launch::persistent};  // To a GPU.
};

// Returns an evaluator that steps the task on all host threads, and runs each network where its
// genome is. Policies on the host need no Kokkos, and are matched to the task by their names.
// Throws SettingError for a bad schedule.
std::shared_ptr<Evaluator> make_evaluator(std::shared_ptr<physics::Task const> task,
                                          Schedule const& schedule = {});

}  // namespace yoke::evolution
