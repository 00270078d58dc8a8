#include "start.hpp"

#include <algorithm>

#include "timeline.hpp"
#include "yoke/core/random.hpp"

namespace yoke::tasep {
namespace {

// Every arrangement is equally likely: the particles take their places among the holes by selection
// sampling, and the ring is then turned.
void scatter_on_ring(Model const& model, RandomSequence& random, std::uint8_t* occupied) {
  auto const turn = static_cast<int>(random.below(model.sites));
  int places = model.sites - model.particles * (model.footprint - 1);
  for (int left = model.particles, site = 0; left > 0; --places, ++site) {
    if (static_cast<int>(random.below(places)) >= left) continue;
    occupied[(site + turn) % model.sites + 1] = 1;
    site += model.footprint - 1;
    --left;
  }
}

}  // namespace

float mean_wait(double rate) { return static_cast<float>(1 / std::max(rate, 1e-30)); }

double bulk_density(double alpha, double beta) {
  if (alpha == beta || std::min(alpha, beta) >= 0.5) return 0.5;
  return alpha < beta ? alpha : 1 - beta;
}

double start_density(Model const& model, int point) {
  if (model.start == Start::step) return 0.5 / model.footprint;
  if (model.start == Start::given)
    return 1.0 * std::count(model.start_sites->begin(), model.start_sites->end(), 1) / model.sites;
  if (model.start == Start::density) return model.start_density;
  if (model.start == Start::full) return 1.0 / model.footprint;
  bool const bulk = model.start == Start::bulk && model.plain();
  return bulk ? bulk_density(model.alpha(point), model.beta(point)) : 0;
}

void draw_start(Model const& model, std::int64_t lattice, std::uint8_t* occupied,
                std::int64_t earlier) {
  if (model.start == Start::given) {
    std::copy(model.start_sites->begin(), model.start_sites->end(), occupied + 1);
    return;
  }
  std::fill_n(occupied + 1, model.sites, 0);
  if (model.start == Start::step) {
    int const front = model.ring ? model.particles * model.footprint : model.sites / 2;
    for (int site = front; site > 0; site -= model.footprint) occupied[site] = 1;
    return;
  }
  RandomSequence random(
      {model.seed, Purpose::lattice_start, 0, static_cast<std::uint32_t>(earlier + lattice)});
  if (model.ring) return scatter_on_ring(model, random, occupied);
  double const density = start_density(model, static_cast<int>(lattice / model.replicas));
  // The probability of a particle at a site that has room for one.
  double const chance =
      model.start == Start::full ? 1 : density / (1 - (model.footprint - 1) * density);
  if (chance == 0) return;
  for (int site = model.sites; site > 0; site -= occupied[site] != 0 ? model.footprint : 1) {
    occupied[site] = random.word() * 0x1p-32 < chance ? 1 : 0;
  }
}

std::optional<int> first_overlap(Model const& model, std::uint8_t const* occupied) {
  int behind = -model.footprint;
  for (int site = 1; model.ring && site <= model.sites; ++site) {
    if (occupied[site - 1] != 0) behind = site - model.sites;
  }
  for (int site = 1; site <= model.sites; ++site) {
    if (occupied[site - 1] == 0) continue;
    if (site - behind < model.footprint) return site;
    behind = site;
  }
  return std::nullopt;
}

std::int64_t lay_out(Layout const& layout, run::Share owned, Configuration const& configuration,
                     int moment, StartArrays const& arrays) {
  int const strand_bonds = strand_cells * layout.period;
  std::vector<std::uint8_t> occupied(std::size_t{1} * layout.strands * strand_bonds);
  std::vector<std::int64_t> levels(strand_bonds);
  std::int64_t counts = 0;
  std::int64_t const end = layout.first_held + layout.held;
  for (std::int64_t lattice = layout.first_held / layout.strands, strand = lattice * layout.strands;
       strand < end; ++lattice) {
    std::int64_t count = configuration(lattice, occupied.data());
    for (int first = 0; first <= layout.sites && strand < end; first += strand_bonds, ++strand) {
      bool const counted = strand >= owned.first && strand < owned.last;
      for (int i = 0; i < strand_bonds; ++i) {
        count -= occupied[first + i];
        levels[i] = layout.period * count + first + i;
        if (counted && first + i <= layout.sites) counts += count;
      }
      std::int64_t const place = layout.place(strand);
      if (place < 0) continue;
      std::int64_t const earliest = *std::min_element(levels.begin(), levels.end());
      arrays.first_level[place] = earliest;
      for (int cell = 0, i = 0; cell < strand_cells; ++cell) {
        for (int phase = 0; phase < layout.period; ++phase, ++i) {
          std::int64_t const slot = phase * layout.cells() + place * strand_cells + cell;
          arrays.delay[slot] = levels[i] - earliest;
          arrays.moment[slot] = first + i <= layout.sites ? moment : ended_empty;
        }
      }
    }
  }
  return counts;
}

void write_mean_waits(Model const& model, int point, int position, float* waits) {
  int const period = model.footprint + 1;
  for (int i = 0; i < strand_cells * period; ++i) {
    int const bond = position * strand_cells * period + i;
    waits[i % period * strand_cells + i / period] =
        bond > model.sites ? 0 : mean_wait(model.rate(point, bond));
  }
}

}  // namespace yoke::tasep
