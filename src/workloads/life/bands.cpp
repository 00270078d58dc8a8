#include "bands.hpp"

#include <algorithm>
#include <numeric>

#include "core/huge_pages.hpp"
#include "eyes.hpp"
#include "motion.hpp"

namespace yoke::life {
namespace {

constexpr int block = 256;  // Discs that go through each loop together.
constexpr int nowhere = -1;

void cut_into_bands(State const& state, Bands& bands) {
  bands.resize(host_threads());
  Index const cells = state.cells.cell_count();
  for (std::size_t i = 0; i < bands.size(); ++i) {
    Band& band = bands[i];
    band.first_cell = static_cast<int>(cells * i / bands.size());
    band.end_cell = static_cast<int>(cells * (i + 1) / bands.size());
    band.first_place = state.cells.start(band.first_cell);
    band.end_place = state.cells.start(band.end_cell);
  }
}

template <class Work>
void each_band(Bands& bands, Work const& work) {
  on_host_threads([&](int thread, int threads) {
    for (std::size_t i = thread; i < bands.size(); i += threads) work(bands[i]);
  });
}

// Lists what is in sight without a branch, and then works out its sectors in vector lanes.
void look_around(State const& state, int place) {
  Rules const rules = state.rules;
  Disc const own = state.cells[place];
  int const slot = own.index - rules.particles;
  Eyes const eyes(state, slot);
  int xs[block];
  int ys[block];
  int indices[block];
  int count = 0;
  auto const take_in = [&] {
    Eyes::Sight sights[block];
    for (int i = 0; i < count; ++i)
      sights[i] = eyes.sight_of(channel_of(indices[i], rules), {xs[i], ys[i]});
    for (int i = 0; i < count; ++i) eyes.see(sights[i]);
    count = 0;
  };
  state.cells.near(own.x, own.y, rules.sight, [&](int, Disc const& disc, Offset offset) {
    xs[count] = offset.x;
    ys[count] = offset.y;
    indices[count] = disc.index;
    count += int{is_visible(disc.index, rules)} & int{disc.index != own.index} &
             int{offset.shorter_than(rules.sight)};
    if (count == block) take_in();
  });
  take_in();
  sense_self(state, slot, eyes);
  if (!rules.periodic) see_walls(rules, own, eyes);
}

// Lists the places of a block whose discs' indices pass the test, which few should.
template <class Test>
int list_places(State const& state, int first, int count, int* places, Test const& test) {
  Disc const* const discs = state.cells.data() + first;
  int listed = 0;
  for (int i = 0; i < count; ++i) {
    if (__builtin_expect(test(discs[i].index), 0)) places[listed++] = first + i;
  }
  return listed;
}

// Moves every disc of a block as a particle that does not ripen.
template <bool periodic>
void drift(State const& state, int first, int count) {
  Rules const rules = state.rules;
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the stores cannot alias a copy.
  auto const cells = state.cells;
  Disc const* const discs = cells.data() + first;
  Momentum const* const momenta = &state.momenta(first);
  Momentum* const kicks = &state.kicks(first);
  Disc* const staged = &state.staged(first);
  int* const keys = &state.ranks(first);
  YOKE_INDEPENDENT
  for (int i = 0; i < count; ++i) {
    Moved body({discs[i].x, discs[i].y, discs[i].radius, discs[i].index},
               {momenta[i].x, momenta[i].y}, {kicks[i].x, kicks[i].y});
    body.momentum = dragged(body.momentum, mass_of(body.disc.radius), rules);
    body.coast(rules.size, periodic);
    staged[i].x = body.disc.x;
    staged[i].y = body.disc.y;
    staged[i].radius = body.disc.radius;
    staged[i].index = body.disc.index;
    kicks[i].x = body.momentum.x;
    kicks[i].y = body.momentum.y;
    keys[i] = cells.cell(body.disc.x, body.disc.y);
  }
}

// Stages the block's discs, with their new cells in `ranks`.
void move_block(State const& state, int first, int count) {
  StepCounts const step_counts = state.step_counts(0);
  int const particles = state.extinct() ? std::numeric_limits<int>::min() : state.rules.particles;
  int places[block];
  Migrant others[block];
  int const special = list_places(state, first, count, places, [&](int index) {
    return index >= particles || ripens(step_counts, index & ~ripe_bit);
  });
  for (int i = 0; i < special; ++i) {
    Moved const body = moved(state, places[i]);
    others[i] = {body.disc, body.momentum,
                 body.is_gone ? nowhere : state.cells.cell(body.disc.x, body.disc.y)};
  }
  state.rules.periodic ? drift<true>(state, first, count) : drift<false>(state, first, count);
  for (int i = 0; i < special; ++i) {
    state.staged(places[i]) = others[i].disc;
    state.kicks(places[i]) = others[i].momentum;
    state.ranks(places[i]) = others[i].cell;
  }
}

// A cell's entry counts its discs, then holds its next free place, and ends as the next's start.
int* cell_ends(State const& state) { return state.cells.bins().starts().data() + 1; }

bool holds(Band const& band, int cell) { return cell >= band.first_cell && cell < band.end_cell; }

void move_and_count(State const& state, Band& band) {
  int* const ends = cell_ends(state);
  int* const keys = state.ranks.data();
  int const first_cell = band.first_cell;
  unsigned const cells = band.end_cell - first_cell;
  std::fill_n(ends + first_cell, cells, 0);
  band.leaving.clear();
  band.size = band.end_place - band.first_place;
  for (int first = band.first_place; first < band.end_place; first += block) {
    int const end = std::min(first + block, band.end_place);
    move_block(state, first, end - first);
    for (int place = first; place < end; ++place) {
      if (static_cast<unsigned>(keys[place] - first_cell) < cells) {
        ++ends[keys[place]];
        continue;
      }
      band.leaving.push_back({state.staged(place), state.kicks(place), keys[place]});
      keys[place] = nowhere;
      --band.size;
    }
  }
}

void receive(State const& state, Bands const& bands, Band& band) {
  band.arriving.clear();
  auto const offer = [&](Migrant const& migrant) {
    if (!holds(band, migrant.cell)) return;
    band.arriving.push_back(migrant);
    ++cell_ends(state)[migrant.cell];
    ++band.size;
  };
  for (Band const& other : bands) std::for_each(other.leaving.begin(), other.leaving.end(), offer);
  for (int child = state.step_counts(0).bodies; child < state.step_counts(0).entries; ++child) {
    Disc const& disc = state.staged(child);
    offer({disc, {}, state.cells.cell(disc.x, disc.y)});
  }
}

void scatter(State const& state, Bands const& bands, Band const& band) {
  int* const ends = cell_ends(state);
  int first = 0;
  for (Band const* earlier = bands.data(); earlier != &band; ++earlier) first += earlier->size;
  std::exclusive_scan(ends + band.first_cell, ends + band.end_cell, ends + band.first_cell, first);
  Disc* const discs = state.cells.data();
  Momentum* const momenta = state.momenta.data();
  Action* const acts = state.acts.data();
  auto const store = [=, particles = state.rules.particles](Disc const& disc, Momentum momentum,
                                                            int cell) {
    int const place = ends[cell]++;
    discs[place] = disc;
    momenta[place] = momentum;
    if (disc.index >= particles) acts[disc.index - particles].place = place;
  };
  Disc const* const staged = state.staged.data();
  Momentum* const kicks = state.kicks.data();
  int const* const keys = state.ranks.data();
  for (int entry = band.first_place, end = band.end_place; entry < end; ++entry) {
    if (keys[entry] != nowhere) store(staged[entry], kicks[entry], keys[entry]);
    kicks[entry] = {};
  }
  for (Migrant const& migrant : band.arriving) store(migrant.disc, migrant.momentum, migrant.cell);
}

}  // namespace

void sense_by_bands(State const& state, Bands& bands) {
  state.start(sensing)();
  cut_into_bands(state, bands);
  each_band(bands, [&](Band const& band) {
    constexpr int ahead = 4 * block;  // Enough discs to hold a few creatures.
    int const particles = state.rules.particles;
    int places[ahead];
    for (int first = band.first_place; first < band.end_place; first += ahead) {
      int const count = list_places(state, first, std::min(ahead, band.end_place - first), places,
                                    [&](int index) { return index >= particles; });
      for (int i = 0; i < count; ++i) {
        int const slot = state.cells[places[i]].index - particles;
        prefetch(&state.creatures(slot));
        prefetch(&state.acts(slot));
        prefetch(&state.brains.fed(slot, 0));
        prefetch(&state.brains.fed(slot, Brains::inputs - 1));
        prefetch(&state.momenta(places[i]));
      }
      for (int i = 0; i < count; ++i) look_around(state, places[i]);
    }
  });
}

void move_by_bands(State const& state, Bands& bands) {
  state.start(colliding)();
  cut_into_bands(state, bands);
  each_band(bands, [&](Band& band) { move_and_count(state, band); });
  each_band(bands, [&](Band& band) { receive(state, bands, band); });
  each_band(bands, [&](Band const& band) { scatter(state, bands, band); });
  close_step(state, true);
}

}  // namespace yoke::life
