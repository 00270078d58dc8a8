#include "yoke/physics/variation.hpp"

#include <algorithm>
#include <cmath>

#include "luck.hpp"

namespace yoke::physics {
namespace {

class DisturbedEpisode final : public Episode {
 public:
  DisturbedEpisode(std::unique_ptr<Episode> inner, Task const& task, Disturbance const& disturbance,
                   RandomId const& id)
      : inner_(std::move(inner)),
        id_(id),
        observations_(task.observations()),
        actions_(task.actions()) {
    RandomSequence random(id, luck::disturbance);
    noise_ = random.uniform(disturbance.noise.low, disturbance.noise.high);
    auto const [least, most] = disturbance.delay;
    delay_ = static_cast<int>(least) + static_cast<int>(random.below(most - least + 1));
    queued_.resize(static_cast<std::size_t>(delay_) * actions_);
    follow();
  }

  void observe(float* observation) const override {
    inner_->observe(observation);
    if (noise_ == 0) return;
    std::uint32_t block = luck::noise + math::divide_up(observations_, 4U) * steps;
    for (int first = 0; first < observations_; first += 4) {
      auto const noise = normals(id_, block++);
      for (int i = 0; i < std::min(4, observations_ - first); ++i)
        observation[first + i] += noise_ * noise[i];
    }
  }

  [[nodiscard]] Scenery scenery() const override { return inner_->scenery(); }
  [[nodiscard]] std::vector<Pose> poses() const override { return inner_->poses(); }

  // Trades the newest action for the one that is due, and returns the episode that takes it.
  Episode* delay(float* action) {
    if (delay_ > 0)
      std::swap_ranges(action, action + actions_, &queued_[steps % delay_ * actions_]);
    return inner_.get();
  }

  void follow() {
    reward = inner_->reward;
    steps = inner_->steps;
    ending = inner_->ending;
    if (ending == Ending::none) return;
    end_condition = inner_->end_condition;
    reward_terms = inner_->reward_terms;
  }

 private:
  std::unique_ptr<Episode> inner_;
  RandomId id_;
  int observations_, actions_;
  float noise_;
  int delay_;
  std::vector<float> queued_;
};

class DisturbedTask final : public Task {
 public:
  DisturbedTask(std::shared_ptr<Task const> inner, Disturbance const& disturbance)
      : inner_(std::move(inner)), disturbance_(disturbance) {}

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
    return std::make_unique<DisturbedEpisode>(inner_->start_shaped(id, mode, genes), *inner_,
                                              disturbance_, id);
  }

  void step(Episode* const* episodes, float const* action, int count) const override {
    std::vector<float> due(action, action + count * actions());
    std::vector<Episode*> inner(count);
    for (int i = 0; i < count; ++i)
      inner[i] = static_cast<DisturbedEpisode&>(*episodes[i]).delay(&due[i * actions()]);
    inner_->step(inner.data(), due.data(), count);
    for (int i = 0; i < count; ++i) static_cast<DisturbedEpisode&>(*episodes[i]).follow();
  }

 private:
  std::shared_ptr<Task const> inner_;
  Disturbance disturbance_;
};

}  // namespace

Interval read_interval(io::Deck& deck, std::string const& key, double preset,
                       io::Limits<double> limits, std::string const& help) {
  auto const ends = deck.reals(key, preset, limits, help + " Each episode draws from [low, high].");
  if (ends.size() > 2 || ends.front() > ends.back()) deck.refuse(key, "a number, or [low, high]");
  return {static_cast<float>(ends.front()), static_cast<float>(ends.back())};
}

Disturbance read_disturbance(io::Deck& deck) {
  Interval const noise = read_interval(deck, "vary.noise", 0, {0, 1e6},
                                       "The standard deviation added to each observation.");
  Interval const delay =
      read_interval(deck, "vary.delay", 0, {0, 1000}, "Steps by which actions are late.");
  if (delay.low != std::floor(delay.low) || delay.high != std::floor(delay.high))
    deck.refuse("vary.delay", "in whole steps");
  return {noise, delay};
}

std::shared_ptr<Task const> disturbed(std::shared_ptr<Task const> task,
                                      Disturbance const& disturbance) {
  if (disturbance.noise.high == 0 && disturbance.delay.high == 0) return task;
  return std::make_shared<DisturbedTask>(std::move(task), disturbance);
}

}  // namespace yoke::physics
