#include "team_step.hpp"

namespace yoke::neural {
namespace {

constexpr int teams_of_launch = 512;

struct Forward {
  TeamStep step;
  std::uint16_t chosen[teams_of_launch];  // Passed as a kernel argument, which saves a transfer.

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    step.in_place(team, step.scratch_of(team), chosen[team.league_rank()]);
  }
};

}  // namespace

bool fits_a_team(Shape const& shape) {
  return Scratch(shape).bytes + mailbox_bytes(shape) <= team_scratch_bytes;
}

void forward(Exec const& exec, Networks const& networks, Slots const& slots, int const* chosen,
             int count, int team_size) {
  if (team_size == 0) team_size = team_size_for(networks.shape);
  Forward kernel{{networks, slots}, {}};
  for (int first = 0; first < count; first += teams_of_launch) {
    int const teams = std::min(teams_of_launch, count - first);
    std::copy_n(chosen + first, teams, kernel.chosen);
    launch_teams("yoke::neural::forward", exec, teams, team_size, kernel);
  }
}

}  // namespace yoke::neural
