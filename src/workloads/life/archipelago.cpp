#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "core/runtime.hpp"
#include "island.hpp"
#include "results.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/random.hpp"
#include "yoke/run/columns.hpp"

namespace yoke::life {
namespace {

// The first island keeps the deck's seed, as a one-island run does, and alone records frames.
Config config_of(Config config, std::int64_t island) {
  config.islands = 1;
  config.first_founder = island * config.model.creatures;
  if (island == 0) return config;
  auto const words =
      random_words({config.model.seed, Purpose::island, 0, static_cast<std::uint32_t>(island)}, 0);
  config.model.seed = std::uint64_t{words[0]} << 32U | words[1];
  config.frames = 0;
  return config;
}

std::deque<Island> make_islands(Config const& config, run::Share share) {
  std::deque<Island> islands;
  for (std::int64_t island = share.first; island < share.last; ++island)
    islands.emplace_back(config_of(config, island));
  return islands;
}

// Returns the slots of the `most` living creatures of highest merit. Lower slots win ties.
template <class Merit>
std::vector<int> top_slots(World& world, std::size_t most, Merit const& merit) {
  world.take_snapshot();
  auto const creatures = read_slots(world);
  std::vector<int> slots = living_slots(creatures);
  std::stable_sort(slots.begin(), slots.end(), [&](int one, int other) {
    return merit(creatures[one]) > merit(creatures[other]);
  });
  slots.resize(std::min(most, slots.size()));
  return slots;
}

// Copies the brains of the `most` living creatures that have eaten most.
std::vector<Genome> emigrants(World& world, int most) {
  std::vector<Genome> genomes;
  for (int const slot : top_slots(world, most, [](Creature const& one) { return one.meals; }))
    genomes.push_back(world.genome(slot));
  return genomes;
}

// Gives the brains to the living creatures with the least energy. Any left over are dropped.
void immigrate(World& world, std::vector<Genome> const& genomes) {
  auto const slots =
      top_slots(world, genomes.size(), [](Creature const& one) { return -one.energy; });
  for (std::size_t i = 0; i < slots.size(); ++i) world.set_genome(slots[i], genomes[i]);
}

class Archipelago final : public run::Workload {
 public:
  Archipelago(Config const& config, run::Ranks ranks)
      : config_(config),
        ranks_(std::move(ranks)),
        share_(ranks_.share(config.islands, ranks_.rank())),
        islands_(make_islands(config, share_)),
        history_(config.model, census()) {}

  [[nodiscard]] io::Table const& history() const override { return history_.table; }
  [[nodiscard]] std::size_t step() const override { return step_; }
  [[nodiscard]] bool overshot() const override { return step_ > config_.steps; }
  [[nodiscard]] bool done() const override {
    return step_ >= config_.steps || history_.extinct(config_.model);
  }

  [[nodiscard]] run::Progress progress() const override {
    return {1.0 * step_ / config_.steps, 1.0 * step_, "steps",
            fmt::format("{} creatures on {} islands", history_.census[Count::population],
                        config_.islands)};
  }

  // Migrate before stepping, so that an extended run migrates as an uninterrupted one does.
  void advance() override {
    Stopwatch const clock;
    if (step_ > 0 && step_ % config_.migration_every == 0 && config_.migrants > 0) migrate();
    auto const until = [&](int every) { return every - step_ % every; };
    int const steps = ranks_.min(
        std::min({config_.steps - step_, until(config_.history_every),
                  until(config_.migration_every), static_cast<int>(std::clamp(pace_, 1.0, 1e4))}));
    int reached = 0;  // Falls short of the target if the last creature dies.
    for (Island& island : islands_) {
      while (!island.done() && island.world().step() < step_ + steps)
        island.advance_towards(step_ + steps);
      reached = std::max(reached, island.world().step());
    }
    step_ = ranks_.max(reached);
    history_.census = census();
    if (needs_row()) history_.add_row(config_.model, step_);
    history_.stepping_seconds += clock.seconds();
    pace_ = steps * advance_seconds / clock.seconds();
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    checkpoint.note("step", step_);
    history_.save(checkpoint);
    save_islands(&checkpoint);
  }

  void assist_save() const override { save_islands(nullptr); }

  void load(io::Hdf5Reader const& checkpoint) override {
    step_ = static_cast<int>(checkpoint.number("step"));
    history_.load(checkpoint);
    history_.renew_last_row(config_.model, step_, needs_row());
    for (std::int64_t own = 0; own < share_.size(); ++own)
      islands_[own].load({checkpoint, group_of(share_.first + own)});
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    run::Json const islands = finish_islands(&arrays);
    return write_island_results(config_, history_, step_, islands, first_findings_);
  }

  void assist_finish() override { finish_islands(nullptr); }

 private:
  [[nodiscard]] bool needs_row() const { return done() || step_ % config_.history_every == 0; }

  [[nodiscard]] Census census() const {
    std::vector<std::int64_t> counts(Census::kinds);
    for (Island const& island : islands_) {
      Census const own = island.world().census();
      for (int kind = 0; kind < Census::kinds; ++kind) counts[kind] += own.counts[kind];
    }
    Census total;
    counts = ranks_.allreduce_sum(counts);
    std::copy(counts.begin(), counts.end(), total.counts.begin());
    return total;
  }

  void migrate() {
    Region const region("yoke::life::migration");
    std::vector<std::vector<Genome>> arriving = {{}};  // Entry i holds the brains for island i.
    for (Island const& island : islands_)
      arriving.push_back(emigrants(island.world(), config_.migrants));
    arriving[0] = from_previous_rank(arriving.back());
    for (std::size_t i = 0; i < islands_.size(); ++i) immigrate(islands_[i].world(), arriving[i]);
  }

  [[nodiscard]] std::vector<Genome> from_previous_rank(std::vector<Genome> const& leaving) const {
    std::vector<std::size_t> sizes;
    Genome links;
    for (Genome const& genome : leaving) {
      sizes.push_back(genome.size());
      links.insert(links.end(), genome.begin(), genome.end());
    }
    sizes = ranks_.shift_ring(sizes);
    links = ranks_.shift_ring(links);
    std::vector<Genome> arriving;
    neural::Link const* next = links.data();
    for (std::size_t const size : sizes) {
      arriving.emplace_back(next, next + size);
      next += size;
    }
    return arriving;
  }

  // Calls write(local island index, group) to fill each island's group in the leader's file. The
  // ranks work in parallel, on one island each at a time. Only the leader needs a `file`.
  template <class Write>
  void write_groups(io::Hdf5Writer* file, Write const& write) const {
    std::int64_t const turns = (config_.islands + ranks_.size() - 1) / ranks_.size();
    for (std::int64_t turn = 0; turn < turns; ++turn) {
      std::vector<char> image;
      if (turn < share_.size())
        image = io::Hdf5Writer::image([&](io::Hdf5Writer& group) { write(turn, group); });
      run::visit_shares(ranks_, run::Ranks::To::leader, std::move(image),
                        [&](int rank, std::vector<char> const& bytes) {
                          if (bytes.empty()) return;
                          file->adopt(group_of(ranks_.share(config_.islands, rank).first + turn),
                                      bytes);
                        });
    }
  }

  void save_islands(io::Hdf5Writer* file) const {
    write_groups(file, [&](std::int64_t own, io::Hdf5Writer& group) { islands_[own].save(group); });
  }

  // Finishes this rank's islands, and returns the results of all ranks' islands.
  run::Json finish_islands(io::Hdf5Writer* arrays) {
    run::Json mine = run::Json::array();
    write_groups(arrays, [&](std::int64_t own, io::Hdf5Writer& group) {
      run::Findings const findings = islands_[own].finish(group);
      mine.push_back(findings.results);
      mine.back()["digest"] = findings.digest;
      for (run::Phase const& phase : findings.phases)
        mine.back()[phase.name + "_seconds"] = phase.seconds;
      if (own == 0) first_findings_ = findings;
    });
    run::Json all = run::Json::array();
    for (std::string const& text : ranks_.allgather_text(mine.dump())) {
      for (run::Json const& island : run::Json::parse(text)) all.push_back(island);
    }
    return all;
  }

  Config config_;
  run::Ranks ranks_;
  run::Share share_;
  std::deque<Island> islands_;
  History history_;               // Holds sums over all islands.
  run::Findings first_findings_;  // Those of this rank's first island, once it has finished.
  int step_ = 0;
  double pace_ = 1;  // How many steps should fit in advance_seconds.
};

}  // namespace

std::unique_ptr<run::Workload> make_archipelago(Config const& config, run::Ranks const& ranks) {
  return std::make_unique<Archipelago>(config, ranks);
}

}  // namespace yoke::life
