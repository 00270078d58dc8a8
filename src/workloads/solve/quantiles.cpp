#include <algorithm>
#include <set>

#include "framer.hpp"

namespace yoke::solve {
namespace {

using Target = Quantiles::Target;

constexpr int bytes = 8;
constexpr int digits = 256;
constexpr int group_size = 32;  // The most targets whose histograms fit a team's scratch.
constexpr int chunk_size = 1024;
constexpr std::uint64_t sign = std::uint64_t{1} << 63U;

// Maps a double to an unsigned key that sorts in the same order.
KOKKOS_INLINE_FUNCTION std::uint64_t key_of(double value) {
  auto const bits = math::bit_cast<std::uint64_t>(value);
  return (bits & sign) != 0 ? ~bits : bits | sign;
}

KOKKOS_INLINE_FUNCTION double value_of(std::uint64_t key) {
  return math::bit_cast<double>((key & sign) != 0 ? key & ~sign : ~key);
}

// Targets with the same prefix share the histogram of the first of them.
struct Group {
  [[nodiscard]] KOKKOS_INLINE_FUNCTION int first_from(std::uint64_t prefix) const {
    int first = 0;
    for (int left = size; left > 1; left -= left / 2)
      first += targets[first + left / 2 - 1].prefix < prefix ? left / 2 : 0;
    return first;
  }

  Target const* targets;
  int size;
};

void count_digits(Exec const& exec, double const* values, int size, Group group, int byte,
                  int* counts, DeviceVector<int> const& live_until) {
  constexpr int threads = team_threads(256);
  int const chunks = live_until.extent_int(0);
  int const bins = group.size * digits;
  int const resident =
      transfer::resident_teams(transfer::multiprocessor_limits(), threads, 4 * bins);
  int const teams = std::min(chunks, transfer::multiprocessors() * resident);
  Kokkos::parallel_for(
      "yoke::solve::count_digits",
      by_argument(Teams(exec, teams, threads).set_scratch_size(0, Kokkos::PerTeam(4 * bins))),
      KOKKOS_LAMBDA(Team const& team) {
        int* const own = static_cast<int*>(team.team_shmem().get_shmem(4 * bins));
        for (int bin = team.team_rank(); bin < bins; bin += threads) own[bin] = 0;
        quick_barrier(team);
        for (int chunk = team.league_rank(); chunk < chunks; chunk += teams) {
          if (live_until(chunk) < byte) continue;
          int const end = chunk + 1 < chunks ? (chunk + 1) * chunk_size : size;
          bool any = false;
          for (int i = chunk * chunk_size + team.team_rank(); i < end; i += threads) {
            std::uint64_t const head = key_of(values[i]) >> (56 - 8 * byte);
            int const target = group.first_from(head / digits);
            if (group.targets[target].prefix != head / digits) continue;
            add_in_team(own + target * digits + head % digits);
            any = true;
          }
          if (any) live_until(chunk) = byte + 1;
        }
        quick_barrier(team);
        for (int bin = team.team_rank(); bin < bins; bin += threads) {
          if (own[bin] > 0) Kokkos::atomic_add(counts + bin, own[bin]);
        }
      });
}

void narrow(Exec const& exec, Group group, int const* counts, Target* next) {
  Kokkos::parallel_for(
      "yoke::solve::narrow", by_argument(Range(exec, 0, group.size)), KOKKOS_LAMBDA(Index i) {
        Target const target = group.targets[i];
        int const* const own = counts + group.first_from(target.prefix) * digits;
        Target narrowed = {target.prefix * digits, target.rank};
        for (int digit = 0, through = 0; digit < digits; ++digit) {
          through += own[digit];
          if (through <= target.rank) narrowed = {narrowed.prefix + 1, target.rank - through};
        }
        next[i] = narrowed;
      });
}

}  // namespace

Quantiles::Quantiles(Exec const& exec, int size, std::vector<double> const& shares)
    : size_(size),
      live_until_(labelled(exec, "yoke::solve::live_until"), math::divide_up(size, chunk_size)) {
  auto const around = [&](double share) {
    double const place = share * (size - 1);
    return Blend{static_cast<int>(place), static_cast<int>(std::ceil(place)),
                 place - std::floor(place)};
  };
  std::set<int> ranks;
  for (double const share : shares) ranks.insert({around(share).lower, around(share).upper});
  std::vector<Blend> blends;
  for (double const share : shares) {
    Blend& blend = blends.emplace_back(around(share));
    for (int* const end : {&blend.lower, &blend.upper})
      *end = static_cast<int>(std::distance(ranks.begin(), ranks.find(*end)));
  }
  blends_ = copied(exec, "yoke::solve::blends", blends);
  std::vector<Target> targets;
  targets.reserve(ranks.size());
  for (int const rank : ranks) targets.push_back({0, rank});
  targets_ = DeviceMatrix<Target>(labelled(exec, "yoke::solve::targets"), bytes + 1, ranks.size());
  to_device(exec, row(targets_, 0), targets);
  counts_ = DeviceMatrix<int>(labelled(exec, "yoke::solve::counts"), bytes,
                              std::min<std::size_t>(ranks.size(), group_size) * digits);
}

void Quantiles::select(Exec const& exec, double const* values, double* out) const {
  int const count = targets_.extent_int(1);
  for (int first = 0; first < count; first += group_size) {
    Kokkos::deep_copy(exec, counts_, 0);
    for (int byte = 0; byte < bytes; ++byte) {
      Group const group{row(targets_, byte).data() + first, std::min(group_size, count - first)};
      int* const counts = row(counts_, byte).data();
      count_digits(exec, values, size_, group, byte, counts, live_until_);
      narrow(exec, group, counts, row(targets_, byte + 1).data() + first);
    }
  }
  Target const* const found = row(targets_, bytes).data();
  Blend const* const blends = blends_.data();
  Kokkos::parallel_for(
      "yoke::solve::blend", Range(exec, 0, blends_.extent_int(0)), KOKKOS_LAMBDA(Index i) {
        double const lower = value_of(found[blends[i].lower].prefix);
        double const upper = value_of(found[blends[i].upper].prefix);
        out[i] = lower == upper ? lower : (1 - blends[i].weight) * lower + blends[i].weight * upper;
      });
}

}  // namespace yoke::solve
