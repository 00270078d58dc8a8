#include "batch_launcher.hpp"

#include <atomic>

#include "team_step.hpp"

namespace yoke::neural {
namespace {

// Reads its slots from a buffer, since a recorded graph's kernel arguments cannot change.
struct ForwardListed {
  TeamStep step;
  float const* list;      // The count, and then the slots.
  float const* requests;  // A row for each listed slot, or null to read the slots' own memory.
  float* answers;

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    int const place = team.league_rank();
    auto const slot = static_cast<int>(latest(list[1 + place]));
    if (static_cast<float>(place) >= latest(list[0])) return;
    bool const packed = requests != nullptr;
    Slots const& slots = step.slots;
    step(team, step.scratch_of(team), slot,
         packed ? requests + place * slots.requests.extent(1) : &slots.requests(slot, 0),
         packed ? answers + place * slots.answers.extent(1) : &slots.answers(slot, 0));
  }
};

template <class To, class From>
void copy_words(Exec const& exec, float* to, float const* from, std::size_t count) {
  Kokkos::deep_copy(exec, Vector<float, To>(to, count), Vector<float const, From>(from, count));
}

}  // namespace

BatchLauncher::BatchLauncher(Slots slots, Route route) : slots_(std::move(slots)), route_(route) {
  if (route.launch == Launch::persistent)
    throw std::invalid_argument("that needs a PersistentKernel");
  layout_.requests = round_up(1 + slots_.state.extent_int(0), 32);
  layout_.answers = layout_.requests + (is_direct() ? 0 : slots_.requests.size());
  layout_.end = layout_.answers + (is_direct() ? 0 : slots_.answers.size());
  if (route.transfer == Transfer::pageable) {
    pageable_.resize(layout_.end);
  } else {
    pinned_ = Vector<float, PinnedSpace>("yoke::neural::cohort_buffer", layout_.end);
  }
  buffer_ = pageable_.empty() ? pinned_.data() : pageable_.data();
  if (!is_direct() || route.launch == Launch::graph)
    copy_ = DeviceVector<float>(labelled(stream_.exec(), "yoke::neural::cohort_buffer_copy"),
                                layout_.end);
}

void BatchLauncher::use(Networks const& networks) {
  networks_ = networks;
  if (route_.launch != Launch::graph) return;
  graph_.emplace(
      stream_, [this] { queue(slots_.state.extent_int(0)); }, transfer::Kernels::in_turn);
}

bool BatchLauncher::idle() {
  if (!stream_.idle()) return false;
  deliver();
  return true;
}

void BatchLauncher::send(int const* chosen, int count) {
  if (is_direct() && !graph_) {
    forward(stream_.exec(), networks_, slots_, chosen, count);
    return transfer::check_launches();
  }
  buffer_[0] = static_cast<float>(count);
  std::transform(chosen, chosen + count, buffer_ + 1,
                 [](int slot) { return static_cast<float>(slot); });
  if (!is_direct()) {
    std::size_t const width = slots_.requests.extent(1);
    for (int i = 0; i < count; ++i)
      std::copy_n(&slots_.requests(chosen[i], 0), width, buffer_ + layout_.requests + i * width);
    undelivered_ = count;
  }
  graph_ ? graph_->launch() : queue(count);
  transfer::check_launches();
}

void BatchLauncher::synchronize() {
  stream_.exec().fence();  // The caller may change the networks next.
  deliver();
}

void BatchLauncher::queue(int teams) const {
  Exec const& exec = stream_.exec();
  // The list is always copied: every warp reads its count, which takes milliseconds over the bus.
  ForwardListed kernel{{networks_, slots_}, copy_.data(), nullptr, nullptr};
  if (!is_direct()) {
    kernel.requests = copy_.data() + layout_.requests;
    kernel.answers = copy_.data() + layout_.answers;
  }
  copy_words<DeviceSpace, HostSpace>(
      exec, copy_.data(), buffer_,
      layout_.requests + (is_direct() ? 0 : teams * slots_.requests.extent(1)));
  launch_teams("yoke::neural::forward_listed", exec, teams, team_size_for(networks_.shape), kernel);
  if (is_direct()) return;
  copy_words<HostSpace, DeviceSpace>(exec, buffer_ + layout_.answers, kernel.answers,
                                     teams * slots_.answers.extent(1));
}

void BatchLauncher::deliver() {
  std::atomic_thread_fence(std::memory_order_release);
  for (int i = 0; i < undelivered_; ++i) {
    float const* const answer = buffer_ + layout_.answers + i * slots_.answers.extent(1);
    float volatile* const place = &slots_.answers(static_cast<int>(buffer_[1 + i]), 0);
    for (int output = 0; output < slots_.outputs; ++output) place[output] = answer[output];
  }
  undelivered_ = 0;
}

}  // namespace yoke::neural
