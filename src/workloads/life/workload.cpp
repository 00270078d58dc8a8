#include <fmt/core.h>

#include <algorithm>

#include "arena.hpp"
#include "present.hpp"
#include "yoke/core/stopwatch.hpp"

namespace yoke::life {
namespace {

constexpr std::array<char const*, 4> part_names = {"bodies", "creatures", "links", "values"};

// The first clip starts at step 0, and the second ends with the run.
bool is_filmed(Config const& config, int step) {
  auto const in_clip = [&](int distance) {
    return distance % steps_in_frame == 0 && distance < steps_in_frame * config.frames;
  };
  return in_clip(step < steps_in_frame * config.frames ? step : config.steps - step);
}

class Run final : public run::Workload {
 public:
  explicit Run(Config const& config)
      : config_(config), world_(make_world(config.model)), past_(config.model, world_->census()) {}

  [[nodiscard]] io::Table const& history() const override { return past_.history; }
  [[nodiscard]] std::size_t step() const override { return world_->step(); }
  [[nodiscard]] bool overshot() const override { return world_->step() > config_.steps; }
  [[nodiscard]] bool done() const override {
    return world_->step() >= config_.steps || world_->extinct();
  }

  [[nodiscard]] run::Progress progress() const override {
    double const steps = world_->step();
    return {steps / config_.steps, steps, "steps",
            fmt::format("{} creatures", past_.census[Count::population])};
  }

  void advance() override {
    Stopwatch const clock;
    Seconds const before = world_->seconds();
    Traffic const sent = world_->traffic();
    int const first = world_->step();
    int const steps =
        std::min({config_.steps - first, config_.history_every - first % config_.history_every,
                  static_cast<int>(std::clamp(pace_, 1.0, 1e4))});
    std::vector<int> frames;
    for (int ahead = first == 0 ? 0 : 1; ahead <= steps; ++ahead) {
      if (is_filmed(config_, first + ahead)) frames.push_back(ahead);
    }

    Trace trace = world_->advance(steps, frames);
    past_.lineage.add(trace.births);
    for (Frame& frame : trace.frames) past_.frames[frame.step] = std::move(frame.sprites);
    if (needs_row()) {
      past_.census = world_->census();
      past_.add_row(config_.model, world_->step());
    }

    Seconds const after = world_->seconds();
    past_.seconds.collisions += after.collisions - before.collisions;
    past_.seconds.senses += after.senses - before.senses;
    past_.seconds.networks += after.networks - before.networks;
    past_.seconds.lives += after.lives - before.lives;
    past_.traffic.to_host += world_->traffic().to_host - sent.to_host;
    past_.traffic.to_device += world_->traffic().to_device - sent.to_device;
    past_.stepping_seconds += clock.seconds();
    constexpr double patient_seconds = 0.2;  // Until a signal is seen.
    pace_ = steps * patient_seconds / clock.seconds();
  }

  [[nodiscard]] Saver set_aside() const override {
    Chronicle past = past_;
    past.census = world_->census();
    world_->take_snapshot();
    return [&world = *world_, step = world_->step(), past = std::move(past)](io::Hdf5Writer& file) {
      file.note("step", step);
      past.save(file);
      for (std::size_t i = 0; i < part_names.size(); ++i) {
        auto const part = static_cast<Part>(i);
        file.write_pieces<int>({part_names[i], {{"value", world.size_of(part)}}},
                               [&](auto const& append) { world.read_snapshot(part, append); });
      }
    };
  }

  void save(io::Hdf5Writer& checkpoint) const override { set_aside()(checkpoint); }

  void load(io::Hdf5Reader const& checkpoint) override {
    past_.load(checkpoint);
    world_->restore(static_cast<int>(checkpoint.number("step")), past_.census,
                    [&](Part part, int* values, std::size_t count) {
                      checkpoint.read(part_names.at(static_cast<int>(part)), values, count);
                    });
    // The last step has a row and a clip whatever the schedule, and the deck may have moved it.
    io::Table& history = past_.history;
    if (history.at(history.rows() - 1, 0) == world_->step())
      history.values.resize(history.values.size() - history.columns.size());
    if (needs_row()) past_.add_row(config_.model, world_->step());
    for (auto frame = past_.frames.begin(); frame != past_.frames.end();)
      frame = is_filmed(config_, frame->first) ? std::next(frame) : past_.frames.erase(frame);
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    return present(config_, past_, *world_, arrays);
  }

 private:
  [[nodiscard]] bool needs_row() const {
    return done() || world_->step() % config_.history_every == 0;
  }

  Config config_;
  std::unique_ptr<World> world_;
  Chronicle past_;
  double pace_ = 1;  // Steps for the next advance.
};

// With the snapshot.
double device_bytes(Model const& model) {
  constexpr double body = 84;
  int const link_room = (model.fan_in + 3) / 4 * 4;
  double const brain = 2.0 * model.most_neurons * (4 * link_room + 2);
  return body * model.particles + (body + 320 + brain) * model.pool;
}

}  // namespace

run::Plan plan(io::Deck& deck, std::uint64_t seed) {
  Config const config = read_config(deck, seed);
  Model const& model = config.model;
  // The history, the frames and the lineage, each with a checkpoint's copy, and the rings.
  double const host =
      400.0 * config.steps / config.history_every + 1e5 * config.frames + 400.0 * model.pool + 1e7;
  return {host, device_bytes(model) + device_bytes(arena_for(model)),
          "life.particles, life.creatures, life.pool, life.neurons, or life.steps for each "
          "life.history_every",
          [config] { return std::make_unique<Run>(config); }};
}

}  // namespace yoke::life
