#include "persistent_kernel.hpp"

#include "core/phase_clock.hpp"
#include "team_step.hpp"
#include "transfer/device.hpp"

namespace yoke::neural {
namespace {

// The host signals a request by toggling this word of the slot, its doorbell, between 1 and 2.
constexpr int doorbell_word = Slots::header_words - 1;
constexpr float stop_value = -1;

// Each team polls every league_size()-th slot, round robin.
struct Serve {
  static constexpr int none = -1;

  TeamStep step;
  float* acknowledged;

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    float* const scratch = step.scratch_of(team);
    std::int64_t const deadline =
        device_nanoseconds() + static_cast<std::int64_t>(1e9 * PersistentKernel::lease_seconds);
    for (int slot = team.league_rank();;) {
      if (team.team_rank() == 0) slot = next_rung(team, slot, deadline);
      team.team_broadcast(slot, 0);
      if (slot == none) return;
      step.in_place(team, scratch, slot);
    }
  }

  KOKKOS_INLINE_FUNCTION int next_rung(Team const& team, int slot, std::int64_t deadline) const {
    while (device_nanoseconds() < deadline) {
      slot += team.league_size();
      if (slot >= step.slots.state.extent_int(0)) slot = team.league_rank();
      float const doorbell = latest(step.slots.requests(slot, doorbell_word));
      if (doorbell == stop_value) break;
      if (doorbell == acknowledged[slot]) continue;
      acknowledged[slot] = doorbell;
      return slot;
    }
    return none;
  }
};

// How many teams can run at once. Any further team would start only when the others' lease ends.
int resident_teams(Serve const& kernel, int team_size) {
  if (inference_on_host) return 1;
  auto limits = transfer::multiprocessor_limits();
  limits.threads = transfer::assured_resident_threads;  // The kernel has registers for no more.
  return transfer::multiprocessors() *
         transfer::resident_teams(limits, team_size, kernel.step.layout.bytes);
}

}  // namespace

PersistentKernel::PersistentKernel(Slots slots)
    : slots_(std::move(slots)),
      acknowledged_(labelled(stream_.exec(), "yoke::neural::acknowledged"),
                    slots_.state.extent(0)) {}

PersistentKernel::~PersistentKernel() {
  set_doorbells(stop_value);
  stream_.exec().fence();  // Freeing the views would wait out the lease.
  set_doorbells(0);
}

void PersistentKernel::ring(int slot) const {
  float volatile& doorbell = slots_.requests(slot, doorbell_word);
  std::atomic_thread_fence(std::memory_order_release);
  doorbell = doorbell == 1 ? 2 : 1;
}

void PersistentKernel::keep_alive() {
  if (clock_.seconds() < lease_end_) return;
  std::unique_lock const held(starting_, std::try_to_lock);
  if (!held || !stream_.idle()) return;
  lease_end_ = clock_.seconds() + lease_seconds;
  Serve const kernel{{networks_, slots_}, acknowledged_.data()};
  int const team_size = team_size_for(networks_.shape);
  int const teams = std::min(slots_.state.extent_int(0), resident_teams(kernel, team_size));
  launch_teams("yoke::neural::serve", stream_.exec(), teams, team_size, kernel);
  transfer::check_launches();
}

void PersistentKernel::stop() {
  set_doorbells(stop_value);
  Kokkos::deep_copy(stream_.exec(), acknowledged_, 0.0F);
  stream_.exec().fence();  // The kernel must see the stop value before it is cleared.
  set_doorbells(0);
  lease_end_ = 0;
}

void PersistentKernel::set_doorbells(float value) const {
  for (int slot = 0; slot < slots_.state.extent_int(0); ++slot)
    *static_cast<float volatile*>(&slots_.requests(slot, doorbell_word)) = value;
}

}  // namespace yoke::neural
