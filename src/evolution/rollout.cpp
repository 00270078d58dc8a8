#include "rollout.hpp"

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "core/threads.hpp"
#include "score.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::evolution {
namespace {

using physics::Ending;

// A slot of the inference, with its episode.
struct EnvSlot {
  int slot = 0;
  int trial = 0;
  std::unique_ptr<physics::Episode> episode;
  Digest seen = {};
};

// What all threads of a rollout share.
struct SharedState {
  [[nodiscard]] int first_trial(int slot) const {
    return slot * partition.processes + partition.process;
  }
  [[nodiscard]] int draw() const {
    return partition.slots * partition.processes + partition.drawn++;
  }

  physics::Task const& task;
  Inference& inference;
  std::vector<Trial> const& trials;
  std::vector<float> const& bodies;
  WorkPartition const& partition;
  std::vector<Outcome> outcomes = std::vector<Outcome>(trials.size(), {0, 0, Ending::none});
  int const slots = std::min(
      partition.slots,
      math::divide_up(static_cast<int>(trials.size()) - partition.process, partition.processes));
  std::atomic<int> live{slots};  // Slots that have an episode, or will have one.
  std::atomic<bool> failed{false};

  SpinLock lock = {};               // Guards the rest.
  std::vector<EnvSlot> spare = {};  // Given up by threads that had more than their share.
  std::atomic<bool> any_spare{false};
  Timing time = {};
};

// Adds a frame if one is due, and returns whether the episode goes on.
bool record_frame(physics::Task const& task, physics::Episode const& episode, Trial const& trial,
                  std::shared_ptr<Film>& film) {
  if (episode.ending == Ending::broken) return false;
  if (episode.steps == 0) {
    physics::Scenery scenery = episode.scenery();
    if (scenery.bodies.empty() && !trial.films_signals) return false;
    film = std::make_shared<Film>(Film{std::move(scenery), {}});
  }
  bool const goes_on = episode.ending == Ending::none && episode.steps < trial.film_steps;
  if (episode.steps % trial.film_stride != 0 && goes_on) return true;
  Film::Frame& frame =
      film->frames.emplace_back(Film::Frame{episode.steps, episode.reward, episode.poses()});
  if (!trial.films_signals) return goes_on;
  frame.reward_terms = episode.reward_terms;
  if (goes_on || !frame.poses.empty()) {  // A recording has no row after its last.
    frame.observation.resize(task.observations());
    episode.observe(frame.observation.data());
  }
  return goes_on;
}

// Steps a thread's slots, in the order of their requests. A world stays with one thread, and so in
// one core's cache, until episodes run out and the rest are shared out anew.
class Worker {
 public:
  Worker(SharedState& shared, int threads)
      : shared_(shared),
        threads_(threads),
        batch_size_(shared.task.preferred_batch()),
        actions_(static_cast<std::size_t>(batch_size_) * shared.task.actions()) {}

  void play(int thread) {
    for (int slot = thread; slot < shared_.slots && !abandoned(); slot += threads_) {
      batch_.push_back({slot, shared_.first_trial(slot), start(shared_.first_trial(slot))});
      if (static_cast<int>(batch_.size()) == batch_size_) submit();
    }
    submit();
    while (collect()) {
      shared_.task.step(episodes_.data(), actions_.data(), static_cast<int>(episodes_.size()));
      submit();
    }
    std::lock_guard const guard(shared_.lock);
    shared_.time.physics += time_.physics / threads_;
    shared_.time.networks += time_.networks / threads_;
  }

 private:
  [[nodiscard]] bool abandoned() const {
    throw_if_stopped();
    return shared_.failed;
  }

  [[nodiscard]] std::unique_ptr<physics::Episode> start(int index) const {
    Trial const& trial = shared_.trials[index];
    std::size_t const first_gene = std::size_t{1} * trial.genome * shared_.task.body_genes();
    float const* const genes = shared_.bodies.empty() ? nullptr : &shared_.bodies[first_gene];
    if (trial.id.purpose != Purpose::training_episode)
      return shared_.task.start_shaped(trial.id, physics::Mode::judging, genes);
    return shared_.task.start_eased(trial.id, genes, trial.easing.terrain);
  }

  // Equal scores, such as the most steps, do not show that two episodes were the same.
  void remember_observation(EnvSlot& env) const {
    if (shared_.trials[env.trial].id.purpose != Purpose::training_episode)
      env.seen.add(shared_.inference.observation(env.slot), shared_.task.observations());
  }

  [[nodiscard]] bool goes_on(EnvSlot const& env) const {
    Trial const& trial = shared_.trials[env.trial];
    if (trial.film_steps == 0)
      return env.episode->ending == Ending::none && env.episode->steps < trial.easing.steps;
    return record_frame(shared_.task, *env.episode, trial, shared_.outcomes[env.trial].film);
  }

  void record_action(EnvSlot const& env, float const* action) const {
    Film* const film = shared_.outcomes[env.trial].film.get();
    // A thruster's flame is drawn from its action.
    if (film == nullptr ||
        (!shared_.trials[env.trial].films_signals && film->scenery.thrusters.empty()))
      return;
    Film::Frame& frame = film->frames.back();
    if (frame.step == env.episode->steps)
      frame.action.assign(action, action + shared_.task.actions());
  }

  // Replaces an episode that has ended. Returns false if there is none to take its place.
  bool renew(EnvSlot& env) const {
    while (!goes_on(env)) {
      physics::Episode const& last = *env.episode;
      Outcome& outcome = shared_.outcomes[env.trial];
      if (last.steps > 1) remember_observation(env);
      outcome = {last.reward,
                 last.steps,
                 last.ending == Ending::none ? Ending::out_of_time : last.ending,
                 last.end_condition,
                 last.reward_terms,
                 {},
                 std::exchange(env.seen, {}).value(),
                 outcome.film};
      mark_if_broken(outcome, shared_.task.worst_reward());
      env.episode.reset();
      env.trial = shared_.draw();
      if (env.trial >= static_cast<int>(shared_.trials.size())) {
        --shared_.live;
        return false;
      }
      env.episode = start(env.trial);
    }
    return true;
  }

  // Submits the batch's observations, and moves it to the back of the queue.
  void submit() {
    requests_.clear();
    for (EnvSlot& env : batch_) {
      if (!renew(env)) continue;
      Trial const& trial = shared_.trials[env.trial];
      env.episode->observe(shared_.inference.observation(env.slot));
      if (env.episode->steps == 0) remember_observation(env);
      requests_.push_back({env.slot, trial.genome, trial.wants_sums ? env.trial : neural::no_stats,
                           env.episode->steps});
      queue_.push_back(std::move(env));
    }
    batch_.clear();
    time_.physics += clock_.lap();
    if (requests_.empty()) return;
    shared_.inference.submit(requests_.data(), static_cast<int>(requests_.size()), shared_.live);
    time_.networks += clock_.lap();
  }

  void balance() {
    std::size_t const share = (shared_.live + threads_ - 1) / threads_;
    if (queue_.size() == share || (queue_.size() < share && !shared_.any_spare)) return;
    std::lock_guard const guard(shared_.lock);
    for (; queue_.size() > share; queue_.pop_back()) {
      shared_.spare.push_back(std::move(queue_.back()));
    }
    for (; queue_.size() < share && !shared_.spare.empty(); shared_.spare.pop_back()) {
      queue_.push_back(std::move(shared_.spare.back()));
    }
    shared_.any_spare = !shared_.spare.empty();
  }

  // Returns false if the rollout ends first.
  template <class Condition>
  bool wait_until(Condition const& met) {
    if (met()) return true;
    time_.physics += clock_.lap();
    for (Backoff backoff; !met(); backoff.pause()) {
      if (shared_.live == 0 || abandoned()) return false;
      if (queue_.empty()) continue;
      clock_.lap();  // Waiting is not summed: roll_out() takes it as the remainder.
      shared_.inference.flush(backoff.seconds());
      time_.networks += clock_.lap();
    }
    clock_.lap();
    return true;
  }

  // Fills the batch from the front of the queue. Returns false if there is no more to do.
  bool collect() {
    if (abandoned() || !wait_until([&] { return balance(), !queue_.empty(); })) return false;
    // Those that were submitted last are waited for only if there are no others.
    std::size_t const awaited =
        queue_.size() > requests_.size() ? queue_.size() - requests_.size() : queue_.size();
    int const width = shared_.task.actions();
    episodes_.clear();
    while (static_cast<int>(batch_.size()) < batch_size_ && !queue_.empty()) {
      float const* answer = nullptr;
      auto const answered = [&] {
        answer = shared_.inference.actions(queue_.front().slot);
        return answer != nullptr;
      };
      if (batch_.size() >= awaited) {
        if (!answered()) break;
      } else if (!wait_until(answered)) {
        return false;
      }
      std::copy_n(answer, width, &actions_[batch_.size() * width]);
      record_action(queue_.front(), answer);
      episodes_.push_back(queue_.front().episode.get());
      batch_.push_back(std::move(queue_.front()));
      queue_.pop_front();
    }
    return true;
  }

  SharedState& shared_;
  int threads_;
  int batch_size_;
  std::deque<EnvSlot> queue_;
  std::vector<EnvSlot> batch_;
  std::vector<physics::Episode*> episodes_;  // One for each of the batch's slots.
  std::vector<float> actions_;               // (slot of the batch, action)
  std::vector<Request> requests_;            // The last that were submitted.
  Stopwatch clock_;
  Timing time_;
};

}  // namespace

std::vector<Outcome> roll_out(physics::Task const& task, Inference& inference,
                              std::vector<Trial> const& trials, std::vector<float> const& bodies,
                              WorkPartition const& partition, Timing& timing) {
  Stopwatch const clock;
  SharedState shared = {task, inference, trials, bodies, partition};
  std::exception_ptr failure;
  on_host_threads([&](int thread, int threads) {
    try {
      Worker(shared, threads).play(thread);
    } catch (...) {
      // The others would wait for this thread's episodes.
      if (!shared.failed.exchange(true)) failure = std::current_exception();
    }
  });
  inference.synchronize();  // After a failure too, since a checkpoint may follow.
  if (failure) std::rethrow_exception(failure);
  attach_sums(inference, trials, task.observations(), shared.outcomes);
  timing.physics += shared.time.physics;
  timing.networks += shared.time.networks;
  timing.waiting += clock.seconds() - shared.time.physics - shared.time.networks;
  return std::move(shared.outcomes);
}

void attach_sums(Inference const& inference, std::vector<Trial> const& trials, int observations,
                 std::vector<Outcome>& outcomes) {
  std::vector<double> sums;
  for (std::size_t i = 0, width = 2 * observations; i < trials.size(); ++i) {
    if (!trials[i].wants_sums || outcomes[i].ending == Ending::none) continue;
    if (sums.empty()) sums = inference.observation_sums();
    if (!sums.empty())
      outcomes[i].observation_sums.assign(&sums[i * width], &sums[i * width] + width);
  }
}

}  // namespace yoke::evolution
