#include "yoke/core/detail/bins.hpp"

#include "huge_pages.hpp"
#include "threads.hpp"
#include "yoke/core/detail/packed.hpp"

namespace yoke {
namespace {

using Quad = Packed<int, 4>;
constexpr int team_size = 256;
constexpr int quads = 2;  // The vector loads of each thread in each tile.
constexpr int tile = device_is_host ? 16 : team_size * quads * Quad::size;

void close_on_cores(Exec const& exec, int* counts, int* starts, int* totals, int chunks,
                    Index chunk_size) {
  Kokkos::parallel_for(
      "yoke::bins::total", Range(exec, 0, chunks > 1 ? chunks : 0), KOKKOS_LAMBDA(Index chunk) {
        int total = 0;
        for (Index i = chunk * chunk_size; i < (chunk + 1) * chunk_size; ++i) total += counts[i];
        totals[chunk] = total;
      });
  Kokkos::parallel_for(
      "yoke::bins::close", Range(exec, 0, chunks), KOKKOS_LAMBDA(Index chunk) {
        int start = 0;
        for (int earlier = 0; earlier < chunk; ++earlier) start += totals[earlier];
        for (Index i = chunk * chunk_size; i < (chunk + 1) * chunk_size; ++i) {
          starts[i] = start;
          start += counts[i];
        }
        memset(counts + chunk * chunk_size, 0, chunk_size * sizeof(int));
      });
}

KOKKOS_INLINE_FUNCTION int sum_of(Quad quad) { return quad[0] + quad[1] + quad[2] + quad[3]; }

void close_by_teams(Exec const& exec, int* counts, int* starts, int* totals, int chunks,
                    Index chunk_size) {
  auto const teams = by_argument(Teams(exec, chunks, team_size));
  Kokkos::parallel_for(
      "yoke::bins::total", teams, KOKKOS_LAMBDA(Team const& team) {
        Quad const* const chunk = Quad::at(counts + team.league_rank() * chunk_size);
        int total = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, static_cast<int>(chunk_size / Quad::size)),
            [&](int i, int& sum) { sum += sum_of(chunk[i]); }, total);
        if (team.team_rank() == 0) totals[team.league_rank()] = total;
      });
  Kokkos::parallel_for(
      "yoke::bins::close", teams, KOKKOS_LAMBDA(Team const& team) {
        int before = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, team.league_rank()),
            [&](int i, int& sum) { sum += totals[i]; }, before);
        for (Index done = 0; done < chunk_size; done += tile) {
          Index const first =
              team.league_rank() * chunk_size + done + team.team_rank() * quads * Quad::size;
          Quad own[quads] = {};
          int sum = 0;
          for (int i = 0; i < quads; ++i) sum += sum_of(own[i] = Quad::at(counts + first)[i]);
          int start = before + team.team_scan(sum);
          for (int i = 0; i < quads; ++i) {
            Quad opened = {};
            for (int j = 0; j < Quad::size; ++j) {
              opened.value[j] = start;
              start += own[i][j];
            }
            Quad::at(starts + first)[i] = opened;
            Quad::at(counts + first)[i] = {};
          }
          before = start;
          if (done + tile < chunk_size) team.team_broadcast(before, team_size - 1);
        }
      });
}

}  // namespace

Bins::Bins(Exec const& exec, std::string const& label, int bins) {
  Index const tiles = bins / tile + 1;
  // Chunks are few, since each sums all earlier totals. Small host scans are faster on one thread.
  Index const most_chunks = !device_is_host ? 2048 : bins < 4096 ? 1 : host_threads();
  Index const tiles_in_chunk = math::divide_up(tiles, most_chunks);
  Index const chunks = math::divide_up(tiles, tiles_in_chunk);
  counts_ = in_huge_pages<int>(exec, label + "::counts", chunks * tiles_in_chunk * tile);
  starts_ = in_huge_pages<int>(exec, label + "::starts", counts_.size());
  totals_ = DeviceVector<int>(labelled(exec, label + "::totals"), chunks);
}

void Bins::close(Exec const& exec) const {
  auto const close = device_is_host ? close_on_cores : close_by_teams;
  close(exec, counts_.data(), starts_.data(), totals_.data(), totals_.extent_int(0),
        static_cast<Index>(counts_.size() / totals_.size()));
}

}  // namespace yoke
