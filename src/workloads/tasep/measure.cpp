#include "measure.hpp"

#include <algorithm>
#include <array>

#include "core/threads.hpp"
#include "start.hpp"
#include "stationarity.hpp"
#include "theory.hpp"

namespace yoke::tasep {
namespace {

// Calls work(first, end) on each host thread, with an even share of the items.
template <class Work>
void share_out(std::int64_t items, Work const& work) {
  on_host_threads([&](int thread, int threads) {
    work(items * thread / threads, items * (thread + 1) / threads);
  });
}

// Averages what read(lattice, site, by_cut) accrues at each site of each point.
template <class Read>
void measure_profile(Model const& model, Record const& record, Read const& read,
                     std::vector<float>& means, std::vector<float>& errors) {
  means.resize(std::size_t{1} * model.points() * model.sites);
  errors.resize(means.size());
  share_out(static_cast<std::int64_t>(means.size()), [&](auto first, auto end) {
    Average average(record.timeline, model.replicas);
    std::vector<double> accrued(record.timeline.cuts.size());
    for (std::int64_t i = first; i < end; ++i) {
      average.clear();
      for (int replica = 0; replica < model.replicas; ++replica) {
        read(i / model.sites * model.replicas + replica, static_cast<int>(i % model.sites) + 1,
             accrued.data());
        average.add(accrued.data());
      }
      auto const [mean, error] = average.estimate();
      means[i] = static_cast<float>(mean);
      errors[i] = static_cast<float>(error);
    }
  });
}

// One lattice's totals at each cut.
struct Totals {
  void read(Model const& model, Record const& record, std::int64_t lattice) {
    Layout const& layout = record.layout;
    std::size_t const cuts = record.timeline.cuts.size();
    counts.resize(cuts);
    resided.assign(cuts, 0);
    site_resided.resize(cuts);
    particles.assign(cuts, 0);
    for (Part& part : parts) {
      part.particles.assign(cuts, 0);
      part.resided.assign(cuts, 0);
    }
    int const entry_weight = model.bonds() - (model.langmuir() ? model.sites : 0);
    for (std::size_t cut = 0; cut < cuts; ++cut) {
      counts[cut] = record.entry_counts[cut * record.lattice_stride + lattice] * entry_weight;
    }
    layout.each_site(lattice, [&](int site, std::int64_t slot) {
      record.read_residence(lattice, site, site_resided.data());
      Part& part = parts[(site - 1) * lattice_parts / layout.sites];
      for (std::size_t cut = 0; cut < cuts; ++cut) {
        int const occupied = record.occupied(static_cast<int>(cut), slot) ? 1 : 0;
        resided[cut] += site_resided[cut];
        part.resided[cut] += site_resided[cut];
        part.particles[cut] += occupied;
        // Where particles are conserved, one that is here has yet to cross all later bonds.
        counts[cut] += record.bond_counts != nullptr
                           ? record.bond_counts[cut * record.slot_stride + slot]
                           : -occupied * (layout.sites + 1 - site);
      }
    });
    for (Part const& part : parts) {
      for (std::size_t cut = 0; cut < cuts; ++cut) particles[cut] += part.particles[cut];
    }
  }

  void add_to(StationarityStats& stats) const {
    stats.whole.add(particles.data(), resided.data());
    for (int i = 0; i < lattice_parts; ++i) {
      stats.parts[i].add(parts[i].particles.data(), parts[i].resided.data());
    }
  }

  struct Part {
    std::vector<double> particles, resided;
  };

  std::vector<std::int64_t> counts;        // Summed over bonds.
  std::vector<double> particles, resided;  // Summed over sites.
  std::array<Part, lattice_parts> parts;
  std::vector<double> site_resided;
};

// Whether the first and last blocks differ by more than the particles' own noise, and more than the
// blocks' roughness, which a steady trend does not add to.
bool drifting(Model const& model, Timeline const& timeline, std::vector<double> const& resided) {
  std::vector<double> density;
  for (int block = 0; block < timeline.blocks(); ++block) {
    double const duration = timeline.cut_time(block + 1) - timeline.cut_time(block);
    if (2 * duration < timeline.cut_time(1) - timeline.cut_time(0)) break;
    density.push_back((resided[block + 1] - resided[block]) / duration);
  }
  std::vector<double> bends;
  for (std::size_t i = 2; i < density.size(); ++i) {
    bends.push_back(std::abs(density[i] - 2 * density[i - 1] + density[i - 2]));
  }
  std::sort(bends.begin(), bends.end());
  double const roughness = bends.at((bends.size() - 1) / 2);
  double const noise = std::sqrt(0.5 / model.sites / model.replicas / model.footprint);
  return std::abs(density.back() - density.front()) > std::max(4 * roughness, 5 * noise);
}

// Blocks cannot see a fluctuation that lasts for much of the run, but theory gives its size.
void allow_for_slow_fluctuations(Model const& model, int index, Point& point) {
  if (!model.plain() || model.replicas >= enough_replicas) return;
  double const speed = std::abs(1 - 2 * bulk_density(model.alpha(index), model.beta(index)));
  if (speed > 0 && model.time <= 16 * crossing_time(model, index)) {
    double const error = std::sqrt(bulk_density_variance(model, index) / model.replicas);
    // Theory leaves out the boundary layers, so blocks prevail where they clearly say more.
    point.density.error = std::max(0.75 * point.density.error, error);
    point.current.error = std::max(0.75 * point.current.error, speed * error);
  }
  if (DomainWall const wall(model, index); wall.roams()) {
    double const error = std::sqrt(wall.density_variance(model.time) / model.replicas);
    point.density.error = std::max(point.density.error, error);
  }
}

void count_watched(Model const& model, Record const& record, Measurement& measured) {
  std::size_t const width = record.layout.lattices * model.watch.size();
  measured.watch_times = record.timeline.times;
  measured.watch_hops.resize(width * record.timeline.moments());
  for (std::size_t i = 0; i < measured.watch_hops.size(); ++i)
    measured.watch_hops[i] = record.watch_counts[i] - record.watch_counts[i % width];
}

}  // namespace

Measurement measure(Model const& model, Record const& record, bool start_known) {
  Measurement measured;
  measure_profile(
      model, record, [&](auto... where) { record.read_residence(where...); }, measured.profile,
      measured.profile_error);
  if (model.langmuir()) {
    measure_profile(
        model, record, [&](auto... where) { record.read_hops(where...); }, measured.currents,
        measured.current_errors);
  }
  if (!model.watch.empty()) count_watched(model, record, measured);
  measured.points.resize(model.points());
  std::atomic<std::int64_t> hops = -record.counts_at_start;
  std::size_t const cuts = record.timeline.cuts.size();
  share_out(model.points(), [&](auto first, auto end) {
    Totals totals;
    for (std::int64_t point = first; point < end; ++point) {
      Average current(record.timeline, model.replicas);
      Average density(record.timeline, model.replicas);
      StationarityStats stats(record.timeline);
      std::vector<double> crossings(cuts);
      std::vector<double> mean_resided(cuts);
      for (int replica = 0; replica < model.replicas; ++replica) {
        totals.read(model, record, point * model.replicas + replica);
        totals.add_to(stats);
        hops += totals.counts.back();
        for (std::size_t cut = 0; cut < cuts; ++cut) {
          crossings[cut] =
              static_cast<double>(totals.counts[cut] - totals.counts[0]) / model.bonds();
          totals.resided[cut] /= model.sites;
          mean_resided[cut] += totals.resided[cut] / model.replicas;
        }
        current.add(crossings.data());
        density.add(totals.resided.data());
      }
      auto const index = static_cast<int>(point);
      Point& result = measured.points[point];
      result = {current.estimate(), density.estimate(),
                current.variance() * record.timeline.measured,
                drifting(model, record.timeline, mean_resided)};
      allow_for_slow_fluctuations(model, index, result);
      auto const [stationarity, widening] =
          test_stationarity(model, record, index, result, stats, start_known);
      result.stationarity = stationarity;
      result.current.error *= widening;
      result.density.error *= widening;
      for (auto* const errors : {&measured.profile_error, &measured.current_errors}) {
        for (int site = 0; site < model.sites && !errors->empty(); ++site)
          (*errors)[point * model.sites + site] *= static_cast<float>(widening);
      }
    }
  });
  measured.hops = hops;
  return measured;
}

std::vector<float> space_time(Record const& record) {
  Layout const& layout = record.layout;
  std::vector<float> density;
  std::vector<std::int64_t> gained(layout.probes());
  for (int moment = 0; moment < record.timeline.moments(); ++moment) {
    std::int64_t const* const counts = record.probe_counts + moment * layout.probes();
    for (int bin = 0; bin + 1 < layout.probes(); ++bin) {
      if (record.bin_gains != nullptr)
        gained[bin] += record.bin_gains[moment * layout.probes() + bin];
      density.push_back(static_cast<float>(counts[bin] - counts[bin + 1] + gained[bin]) /
                        static_cast<float>(layout.probe_bond(bin + 1) - layout.probe_bond(bin)));
    }
  }
  return density;
}

}  // namespace yoke::tasep
