#include <rapidcheck.h>

#include <algorithm>
#include <numeric>

#include "core/threads.hpp"
#include "runs.hpp"
#include "serial.hpp"
#include "support/files.hpp"
#include "workloads/tasep/start.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/random.hpp"

namespace yoke::tasep {
namespace {

constexpr Tiling by_sweep = {0, 0, false, Method::sweep};

// The recursion itself, a particle at a time, from the same random numbers.
struct Recursion {
  Recursion(Model const& model, Timeline const& timeline, int lattice)
      : occupied(timeline.cuts.size(), std::vector<std::uint8_t>(model.sites)),
        resided(model.sites),
        crossings(model.sites + 1) {
    std::vector<std::uint8_t> start(model.sites + 1);
    draw_start(model, lattice, start.data());
    std::vector<int> origins;  // Of the particles there at time 0, the foremost first.
    for (int site = model.sites; site > 0; --site) {
      if (start[site] != 0) origins.push_back(site);
    }
    double const first = model.warmup;
    double const end = first + model.time;
    std::vector<double> ahead(model.sites + 1);
    for (std::size_t i = 0; i <= origins.size() || ahead[0] <= end; ++i) {
      std::int64_t const particle = static_cast<std::int64_t>(i - origins.size());
      std::vector<double> times(model.sites + 1);
      for (int bond = i < origins.size() ? origins[i] : 0; bond <= model.sites; ++bond) {
        double const arrived = bond > 0 ? times[bond - 1] : 0;
        double const left = times[bond] =
            std::max(arrived, ahead[std::min(bond + model.footprint, model.sites)]) +
            wait(model, lattice, particle, bond);
        hops += left <= end ? 1 : 0;
        crossings[bond] += left <= end ? 1 : 0;
        if (bond == 0) continue;
        resided[bond - 1] += std::clamp(left, first, end) - std::clamp(arrived, first, end);
        for (int cut = 0; cut <= timeline.blocks(); ++cut) {
          double const time = timeline.cut_time(cut);
          if (arrived <= time && time < left) occupied[cut][bond - 1] = 1;
        }
      }
      ahead = times;
    }
  }

  static float wait(Model const& model, int lattice, std::int64_t particle, int bond) {
    Layout const layout(model);
    std::int64_t const level = particle * layout.period + bond;
    int const cell = bond / layout.period;
    auto const words =
        random_words<hop_rounds>({model.seed, Purpose::hop, static_cast<std::uint32_t>(level),
                                  static_cast<std::uint32_t>(level >> 32)},
                                 lattice * layout.strands + cell / 4);
    return exponential(words[cell % 4]) *
           static_cast<float>(1 / std::max(bond_rate(model, bond), 1e-30));
  }

  std::vector<std::vector<std::uint8_t>> occupied;
  std::vector<double> resided;
  std::vector<std::int64_t> crossings;
  std::int64_t hops = 0;
};

template <class T>
T one_of(std::vector<T> const& options) {
  return *rc::gen::elementOf(options);
}

int between(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }

Model any_model(int most_sites) {
  Model model = lattice(between(1, one_of<int>({9, most_sites})),
                        one_of<double>({0, 0.1, 0.5, 1, 50}), one_of<double>({0, 0.1, 0.5, 1, 50}),
                        one_of<double>({0.01, 3, 64, 300.5}), between(1, 3));
  model.seed = *rc::gen::arbitrary<std::uint64_t>();
  model.footprint = std::min(one_of<int>({1, 1, 1, 2, 3, 10, 70}), model.sites);
  model.start =
      one_of<Start>({Start::bulk, Start::empty, Start::full, Start::density, Start::step});
  model.start_density = 0.6 / model.footprint;
  if (between(0, 1) == 0) model.watch = {between(0, model.sites - 1), model.sites};
  model.warmup = one_of<double>({0, 0.7, 100});
  model.blocks = one_of<int>({0, 8});
  if (between(0, 2) == 0) set_rates(model, {1, 0.3F, 2, 1, one_of<float>({0, 1e-3F, 1})});
  return model;
}

// On the host a team needs a thread for each strand.
Tiling any_tiling(Model const& model) {
  Tiling tiling{one_of<int>({0, 1, 30, 200}), one_of<int>({0, 2, 6, 40})};
  int const strands = Layout(model).strands;
  if (strands <= host_threads() && between(0, 1) == 1) {
    tiling = {strands * strand_cells * (model.footprint + 1), 10, true};
  } else if (host_threads() >= 4 && between(0, 1) == 1) {
    tiling = {1, 4, true};
  }
  tiling.method = Method::sweep;
  return tiling;
}

Tiling any_event_tiling() {
  return {one_of<int>({0, 1, 30, 200}), one_of<int>({0, 0, 5, 40}), false, Method::events};
}

Model any_event_model(int most_sites) {
  Model model = any_model(most_sites);
  model.footprint = std::min(model.footprint, Model::max_event_footprint);
  // Clocks ring at every rate that they are given, and a pass may be only a few rings long.
  model.time = std::min(model.time, 70.5);
  model.warmup = std::min(model.warmup, 10.0);
  model.alphas[0] = std::min(model.alphas[0], 3.0);
  model.betas[0] = std::min(model.betas[0], 3.0);
  model.ring = between(0, 1) == 0;
  if (model.ring) model.particles = between(0, model.sites / model.footprint);
  if (model.rates) set_rates(model, {1, 0.3F, 2, 1, one_of<float>({0, 1e-3F, 1})});
  model.attachment = one_of<double>({0, 0, 0.01, 2});
  model.detachment = one_of<double>({0, 0.02, 1});
  return model;
}

std::string digest_of(Model const& model, Simulation& simulation) {
  Record const record = simulation.run_out();
  Measurement const measured = measure(model, record);
  Digest digest;
  digest.add(measured.profile);
  digest.add(measured.profile_error);
  digest.add(space_time(record));
  digest.add(&measured.hops, 1);
  for (int cut = 0; cut <= record.timeline.blocks(); ++cut) digest.add(record.snapshot(cut));
  for (Point const& point : measured.points) {
    digest.add(std::vector{point.current.mean, point.current.error, point.density.mean});
  }
  for (Traffic const& now : simulation.traffic())
    digest.add(std::vector{now.entries, now.exits, now.gained});
  digest.add(measured.watch_hops);
  digest.add(measured.currents);
  return digest.hex();
}

TEST(TasepSweep, EqualsTheRecursionHopForHop) {
  EXPECT_TRUE(rc::check([] {
    Model const model = any_model(600);
    auto const simulation = make_simulation(model, any_tiling(model));
    Record const record = simulation->run_out();
    Timeline const& timeline = record.timeline;
    std::int64_t hops = 0;
    std::vector<std::int64_t> watched;
    std::vector<std::vector<std::uint8_t>> snapshots(timeline.cuts.size());
    for (int lattice = 0; lattice < model.replicas; ++lattice) {
      Recursion const expected(model, timeline, lattice);
      hops += expected.hops;
      for (int const bond : model.watch) watched.push_back(expected.crossings[bond]);
      std::vector<double> resided(timeline.cuts.size());
      for (int site = 1; site <= model.sites; ++site) {
        record.read_residence(lattice, site, resided.data());
        RC_ASSERT(std::abs(resided.back() - expected.resided[site - 1]) < 1e-9);
      }
      for (std::size_t cut = 0; cut < snapshots.size(); ++cut) {
        snapshots[cut].insert(snapshots[cut].end(), expected.occupied[cut].begin(),
                              expected.occupied[cut].end());
      }
    }
    Measurement const measured = measure(model, record);
    RC_ASSERT(measured.hops == hops);
    RC_ASSERT(std::equal(watched.rbegin(), watched.rend(), measured.watch_hops.rbegin()));
    auto const picture = space_time(record);
    int const bins = record.layout.probes() - 1;
    for (int cut = 0; cut <= timeline.blocks(); ++cut) {
      auto const& sites = snapshots[cut];
      RC_ASSERT(record.snapshot(cut) == sites);
      Traffic const traffic = simulation->traffic().at(timeline.cuts[cut]);
      RC_ASSERT(traffic.entries - traffic.exits == std::count(sites.begin(), sites.end(), 1));
      for (int bin = 0; bin < bins; ++bin) {
        auto const first = sites.begin() + record.layout.probe_bond(bin);
        auto const last = sites.begin() + record.layout.probe_bond(bin + 1);
        RC_ASSERT(picture[timeline.cuts[cut] * bins + bin] ==
                  std::accumulate(first, last, 0.0F) / (last - first));
      }
    }
  }));
}

// Stops a shorter run twice, and extends it to the model's time.
std::string digest_in_pieces(Model const& model, std::function<Tiling()> const& tiling) {
  test::TemporaryFile const file;
  Model shorter = model;
  shorter.time *= one_of<double>({0.125, 0.3, 1});
  auto simulation = make_simulation(shorter, tiling());
  for (double const time : {std::min(2 * shorter.time, model.time), model.time}) {
    for (int steps = one_of<int>({0, 1, 3, 1'000'000}); steps > 0 && !simulation->done(); --steps) {
      simulation->advance();
    }
    io::Hdf5Writer checkpoint(file.path);
    simulation->save(checkpoint);
    checkpoint.close();
    shorter.time = time;
    simulation = make_simulation(shorter, tiling());
    simulation->load(io::Hdf5Reader(file.path));
  }
  return digest_of(model, *simulation);
}

TEST(TasepSweep, MethodsTilesStopsAndExtensionsChangeNoBit) {
  EXPECT_TRUE(rc::check([] {
    Model model = any_model(1500);
    if (between(0, 2) == 0) model.betas = {0.05, 0.9};
    std::string const expected = digest_of(model, *make_simulation(model, by_sweep));
    RC_ASSERT(digest_in_pieces(model, [&] { return any_tiling(model); }) == expected);
    if (model.footprint <= Model::max_event_footprint)
      RC_ASSERT(digest_in_pieces(model, any_event_tiling) == expected);
  }));
}

TEST(TasepEvents, RingsAndLangmuirKineticsKeepTheirBitsAndTheirParticles) {
  EXPECT_TRUE(rc::check([] {
    Model const model = any_event_model(1000);
    auto const simulation = make_simulation(model, {});
    RC_ASSERT(digest_in_pieces(model, any_event_tiling) == digest_of(model, *simulation));
    Record const record = simulation->record();
    auto const picture = space_time(record);
    int const bins = record.layout.probes() - 1;
    for (int cut = 0; cut <= record.timeline.blocks(); ++cut) {
      auto const sites = record.snapshot(cut);
      int const moment = record.timeline.cuts[cut];
      RC_ASSERT(!first_overlap(model, sites.data()));
      RC_ASSERT(simulation->traffic().at(moment).particles() ==
                std::count(sites.begin(), sites.end(), 1));
      for (int bin = 0; bin < bins; ++bin) {
        auto const first = sites.begin() + record.layout.probe_bond(bin);
        auto const last = sites.begin() + record.layout.probe_bond(bin + 1);
        RC_ASSERT(picture[moment * bins + bin] ==
                  std::accumulate(first, last, 0.0F) / (last - first));
      }
    }
  }));
}

// In a batch, a lattice's random numbers depend only on the lattices before it.
TEST(TasepEvents, LatticesOfUnlikeLengthsDoNotDisturbEachOther) {
  for (double const detachment : {0.0, 0.01}) {
    std::vector<Model> genes;
    for (int const sites : {900, 3, 47, 2000, 10}) {
      Model gene = lattice(sites, 0.05 + 1.0 / sites, 2, 300, 2);
      gene.footprint = std::min(sites, 10);
      gene.detachment = detachment;
      gene.blocks = 16;
      set_rates(gene, {1, 0.4F, 2, 1.0F / static_cast<float>(genes.size() + 1)});
      genes.push_back(gene);
    }
    auto const profiles = [](std::vector<Model> const& models) {
      auto const simulation = make_event_simulation(models, {});
      simulation->run_out();
      std::vector<std::vector<float>> all;
      for (Record const& record : simulation->records())
        all.push_back(measure(models[all.size()], record).profile);
      return all;
    };
    auto const together = profiles(genes);
    EXPECT_EQ(together[0], simulate(genes[0]).profile);
    genes[0].alphas = {0.9};
    genes.pop_back();
    auto const changed = profiles(genes);
    EXPECT_NE(changed[0], together[0]);
    for (int const i : {1, 2, 3}) EXPECT_EQ(changed[i], together[i]);
  }
}

TEST(TasepSweep, ManyTilesOfALongLatticeAgreeWithFew) {
  for (int const footprint : {1, 10}) {
    Model model = lattice(60'000, 0.33, 0.3, 500);
    model.footprint = footprint;
    model.start = Start::density;
    model.start_density = 0.7 / footprint;
    std::string const expected = digest_of(model, *make_simulation(model, by_sweep));
    EXPECT_EQ(digest_of(model, *make_simulation(model, {100'000, 30, false, Method::sweep})),
              expected);
    EXPECT_EQ(digest_of(model, *make_simulation(model, {0, 0, false, Method::events})), expected);
  }
}

// Moments are far apart here, so a team takes its quick pass, and now and then has to repeat it.
TEST(TasepSweep, TeamsAgreeWithTheRecursionOverLongTimes) {
  for (double const time : {3000.0, 30'000.0}) {
    Model model = lattice(std::min(8 * host_threads(), 60) - 3, 0.33, 0.3, time);
    model.warmup = time > 3000 ? time / 2 : 0;
    Tiling const teams{model.sites + 1, 8, true, Method::sweep};
    Record const record = record_of(model, teams);
    Recursion const expected(model, record.timeline, 0);
    EXPECT_EQ(measure(model, record).hops, expected.hops);
    EXPECT_EQ(record.snapshot(5), expected.occupied[5]);
    EXPECT_EQ(digest_of(model, *make_simulation(model, teams)),
              digest_of(model, *make_simulation(model, {0, 4096, false, Method::sweep})));
  }
}

TEST(TasepSweep, AZeroRateBlocksTheLattice) {
  Model model = lattice(7, 1, 1, 1e11);
  model.warmup = 1000;
  set_rates(model, {1, 1, 0, 1, 1, 1});
  Measurement const measured = simulate(model);
  EXPECT_EQ(measured.profile, (std::vector<float>{1, 1, 1, 0, 0, 0, 0}));
  EXPECT_EQ(measured.hops, 6);
}

TEST(TasepSweep, TheLibraryRefusesAModelOutsideItsLimits) {
  EXPECT_THROW(simulate(lattice(5, -1, 1, 1)), std::invalid_argument);
  EXPECT_THROW(simulate(lattice(5, 1, 1, 0)), std::invalid_argument);
}

}  // namespace
}  // namespace yoke::tasep
