#include "randomized_task.hpp"

#include <algorithm>

namespace yoke::engines {
namespace {

using namespace physics;
using model::Randomization;

class RandomizedEpisode final : public Episode {
 public:
  RandomizedEpisode(std::unique_ptr<Episode> inner, Task const& task, Randomization const& ranges,
                    RandomId const& id)
      : inner_(std::move(inner)),
        draw_(ranges, id),
        observations_(task.observations()),
        actions_(task.actions()),
        queued_(static_cast<std::size_t>(draw_.delay) * actions_) {
    copy_progress();
  }

  void observe(float* observation) const override {
    inner_->observe(observation);
    draw_.add_noise(observation, observations_, steps);
  }

  [[nodiscard]] Scenery scenery() const override { return inner_->scenery(); }
  [[nodiscard]] std::vector<Pose> poses() const override { return inner_->poses(); }

  // Replaces `action` by the delayed one that is now due, and returns the episode to apply it to.
  Episode* delay(float* action) {
    if (draw_.delay > 0)
      std::swap_ranges(action, action + actions_, &queued_[steps % draw_.delay * actions_]);
    return inner_.get();
  }

  void copy_progress() {
    reward = inner_->reward;
    steps = inner_->steps;
    ending = inner_->ending;
    end_condition = inner_->end_condition;
    reward_terms = inner_->reward_terms;
  }

 private:
  std::unique_ptr<Episode> inner_;
  model::NoiseAndDelay draw_;
  int observations_, actions_;
  std::vector<float> queued_;
};

class RandomizedTask final : public Task {
 public:
  RandomizedTask(std::shared_ptr<Task const> inner, Randomization const& ranges)
      : inner_(std::move(inner)), ranges_(ranges) {}

  [[nodiscard]] int observations() const override { return inner_->observations(); }
  [[nodiscard]] int actions() const override { return inner_->actions(); }
  [[nodiscard]] double worst_reward() const override { return inner_->worst_reward(); }
  [[nodiscard]] int preferred_batch() const override { return inner_->preferred_batch(); }
  [[nodiscard]] int body_genes() const override { return inner_->body_genes(); }
  [[nodiscard]] Labels labels() const override { return inner_->labels(); }

  [[nodiscard]] int judging_episodes(Purpose purpose, int asked) const override {
    return inner_->judging_episodes(purpose, asked);
  }

  [[nodiscard]] std::unique_ptr<Episode> start(RandomId const& id, Mode mode) const override {
    return start_shaped(id, mode, nullptr);
  }

  [[nodiscard]] std::unique_ptr<Episode> start_shaped(RandomId const& id, Mode mode,
                                                      float const* genes) const override {
    return std::make_unique<RandomizedEpisode>(inner_->start_shaped(id, mode, genes), *inner_,
                                               ranges_, id);
  }

  [[nodiscard]] std::unique_ptr<Episode> start_eased(RandomId const& id, float const* genes,
                                                     float terrain) const override {
    return std::make_unique<RandomizedEpisode>(inner_->start_eased(id, genes, terrain), *inner_,
                                               ranges_, id);
  }

  void step(Episode* const* episodes, float const* action, int count) const override {
    std::vector<float> due(action, action + count * actions());
    std::vector<Episode*> inner(count);
    for (int i = 0; i < count; ++i)
      inner[i] = static_cast<RandomizedEpisode&>(*episodes[i]).delay(&due[i * actions()]);
    inner_->step(inner.data(), due.data(), count);
    for (int i = 0; i < count; ++i) static_cast<RandomizedEpisode&>(*episodes[i]).copy_progress();
  }

 private:
  std::shared_ptr<Task const> inner_;
  Randomization ranges_;
};

}  // namespace

std::shared_ptr<Task const> randomized(std::shared_ptr<Task const> task,
                                       Randomization const& ranges) {
  if (ranges.noise.high == 0 && ranges.delay.high == 0) return task;
  return std::make_shared<RandomizedTask>(std::move(task), ranges);
}

}  // namespace yoke::engines
