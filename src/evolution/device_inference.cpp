#include "device_inference.hpp"

#include <array>
#include <mutex>

#include "core/runtime.hpp"

namespace yoke::evolution {

DeviceInference::DeviceInference(neural::Shape const& shape, Schedule const& schedule)
    : mean_(labelled(exec_, "yoke::evolution::mean"), shape.inputs),
      scale_(labelled(exec_, "yoke::evolution::scale"), shape.inputs),
      networks_{shape, {}, mean_, scale_, {}},
      slots_(exec_, shape, schedule.slots) {
  bool const plain = neural::inference_on_host || profiler_attached();
  neural::Route const route = plain ? neural::Route() : schedule.route;
  if (route.launch == neural::Launch::persistent) {
    persistent_.emplace(slots_);
    return;
  }
  // One lane's lock keeps the launches of many threads apart.
  int const lanes = profiler_attached() ? std::min(schedule.cohorts, 1) : schedule.cohorts;
  for (int i = 0; i < lanes; ++i) lanes_.emplace_back(slots_, route);
}

void DeviceInference::prepare(std::shared_ptr<DeviceInference>& inference, Schedule schedule,
                              Genomes const& genomes, std::vector<Trial> const& trials) {
  neural::Shape const& shape = genomes.policies.at(0).shape;
  schedule.slots = std::clamp(static_cast<int>(trials.size()), 1, schedule.slots);
  if (!inference || inference->slots_.state.extent_int(0) < schedule.slots ||
      !(inference->networks_.shape == shape)) {
    inference.reset();
    inference = std::make_shared<DeviceInference>(shape, schedule);
  }
  bool const wants_sums =
      std::any_of(trials.begin(), trials.end(), [](Trial const& one) { return one.wants_sums; });
  inference->use(genomes, wants_sums ? trials.size() : 0);
}

void DeviceInference::use(Genomes const& genomes, std::size_t stats_rows) {
  networks_.genomes = DeviceMatrix<float const>(genomes.device_rows, genomes.rows, genomes.stride);
  if (networks_.observation_stats.extent(0) < stats_rows) {
    networks_.observation_stats = DeviceMatrix<double>(
        labelled(exec_, "yoke::evolution::observation_stats"), stats_rows, 2 * mean_.size());
  }
  // These wait for all earlier work on the genomes, which other streams read next.
  to_device(exec_, mean_, genomes.policies[0].mean);
  to_device(exec_, scale_, genomes.policies[0].scale);
  for (Lane& lane : lanes_) lane.launcher.use(networks_);
  if (persistent_) persistent_->use(networks_);
}

std::vector<double> DeviceInference::observation_sums() const {
  return to_host(exec_, networks_.observation_stats);
}

void DeviceInference::submit(Request const* requests, int count, int live) {
  for (int i = 0; i < count; ++i) {
    auto const& [slot, genome, stats_row, step] = requests[i];
    slots_.post(slot, {genome, stats_row, step});
    if (persistent_) {
      persistent_->ring(slot);
    } else if (lanes_.empty()) {
      neural::forward_on_host(networks_, slots_, slot);
    }
  }
  if (persistent_) persistent_->keep_alive();
  if (lanes_.empty()) return;

  std::unique_lock gathering(gathering_);
  for (int i = 0; i < count; ++i) gathered_.push_back(requests[i].slot);
  int const gathered = static_cast<int>(gathered_.size());
  gathered_count_.store(gathered, std::memory_order_relaxed);
  gathering.unlock();

  int const full = std::max(live / static_cast<int>(lanes_.size()), 1);
  if (gathered < full) return;
  Lane& lane = next_lane();
  std::unique_lock const held(lane.lock, std::try_to_lock);
  if (held && lane.launcher.ready()) launch(lane, full);
}

void DeviceInference::flush(double seconds) {
  if (persistent_) persistent_->keep_alive();
  if (lanes_.empty()) return;
  if (gathered_count_.load(std::memory_order_relaxed) > 0) {
    // While every stream is busy a launch would only queue, so the cohort may as well grow.
    Lane& lane = next_lane();
    std::unique_lock const held(lane.lock, std::try_to_lock);
    if (held && lane.launcher.idle()) launch(lane, 1);
  }
  if constexpr (neural::inference_on_host) forward_some();
  constexpr double suspicious_seconds = 0.5;
  if (lanes_.front().launcher.is_direct() && seconds < suspicious_seconds) return;
  for (Lane& lane : lanes_) {
    std::unique_lock const held(lane.lock, std::try_to_lock);
    // This delivers copied answers, and throws if the device has failed.
    [[maybe_unused]] bool const idle = held && lane.launcher.idle();
  }
}

// The caller holds the lane's lock.
void DeviceInference::launch(Lane& lane, int at_least) {
  {
    std::lock_guard const gathering(gathering_);
    if (static_cast<int>(gathered_.size()) < at_least) return;  // Another thread came first.
    lane.cohort.swap(gathered_);
    gathered_.clear();
    gathered_count_.store(0, std::memory_order_relaxed);
    ++launches_;
    if (neural::inference_on_host)
      released_.insert(released_.end(), lane.cohort.begin(), lane.cohort.end());
  }
  if (!neural::inference_on_host)
    lane.launcher.send(lane.cohort.data(), static_cast<int>(lane.cohort.size()));
}

void DeviceInference::forward_some() {
  std::array<int, 8> taken{};
  std::unique_lock gathering(gathering_);
  auto const count = std::min(taken.size(), released_.size());
  for (std::size_t i = 0; i < count; ++i, released_.pop_front()) taken[i] = released_.front();
  gathering.unlock();
  for (std::size_t i = 0; i < count; ++i) neural::forward_on_host(networks_, slots_, taken[i]);
}

void DeviceInference::synchronize() {
  gathered_.clear();
  released_.clear();
  gathered_count_ = 0;
  for (Lane& lane : lanes_) lane.launcher.synchronize();
  if (persistent_) persistent_->stop();
}

}  // namespace yoke::evolution
