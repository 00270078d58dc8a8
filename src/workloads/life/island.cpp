#include "island.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results.hpp"
#include "yoke/core/detail/stopwatch.hpp"

namespace yoke::life {
namespace {

constexpr std::array<char const*, 4> part_names = {"bodies", "creatures", "links", "values"};

// The first clip starts at step 0, and the second ends with the run.
bool has_frame(Config const& config, int step) {
  auto const in_clip = [&](int distance) {
    return distance % steps_in_frame == 0 && distance < steps_in_frame * config.frames;
  };
  return in_clip(step < steps_in_frame * config.frames ? step : config.steps - step);
}

}  // namespace

Island::Island(Config const& config)
    : config_(config), world_(found_world(config)), history_(config.model, world_->census()) {
  if (!config.founders) return;
  Model const& model = config.model;
  Heritage const* const founders = config.founders->data() + config.first_founder;
  for (int slot = 0; slot < model.creatures; ++slot)
    history_.lineage.set_founder_neurons(
        slot, static_cast<int>(founders[slot].genome.size()) / model.fan_in);
  std::int64_t const tested = std::min(arena_for(model).creatures, model.creatures);
  for (int i = 0; i < tested; ++i)
    history_.first_genomes.push_back(founders[i * std::int64_t{model.creatures} / tested].genome);
}

run::Progress Island::progress() const {
  double const steps = world_->step();
  return {steps / config_.steps, steps, "steps",
          fmt::format("{} creatures", history_.census[Count::population])};
}

void Island::advance_towards(int last) {
  Stopwatch const clock;
  Seconds const before = world_->seconds();
  Traffic const sent = world_->traffic();
  int const first = world_->step();
  int const steps = std::min({last - first, config_.history_every - first % config_.history_every,
                              static_cast<int>(std::clamp(pace_, 1.0, 1e4))});
  std::vector<int> frames;
  for (int ahead = first == 0 ? 0 : 1; ahead <= steps; ++ahead) {
    if (has_frame(config_, first + ahead)) frames.push_back(ahead);
  }

  Trace trace = world_->advance(steps, frames);
  history_.lineage.add(trace.births);
  for (Frame& frame : trace.frames) history_.frames[frame.step] = std::move(frame.sprites);
  if (needs_row()) {
    history_.census = world_->census();
    history_.add_row(config_.model, world_->step());
  }

  Seconds const after = world_->seconds();
  history_.seconds.collisions += after.collisions - before.collisions;
  history_.seconds.senses += after.senses - before.senses;
  history_.seconds.networks += after.networks - before.networks;
  history_.seconds.lives += after.lives - before.lives;
  history_.traffic.to_host += world_->traffic().to_host - sent.to_host;
  history_.traffic.to_device += world_->traffic().to_device - sent.to_device;
  history_.stepping_seconds += clock.seconds();
  pace_ = steps * advance_seconds / clock.seconds();
}

Island::Saver Island::snapshot() const {
  History history = history_;
  history.census = world_->census();
  world_->take_snapshot();
  return [&world = *world_, step = world_->step(),
          history = std::move(history)](io::Hdf5Writer& file) {
    file.note("step", step);
    history.save(file);
    for (std::size_t i = 0; i < part_names.size(); ++i) {
      auto const part = static_cast<Part>(i);
      file.write_pieces<int>({part_names[i], {{"value", world.size_of(part)}}},
                             [&](auto const& append) { world.read_snapshot(part, append); });
    }
  };
}

void Island::load(io::Hdf5Reader const& checkpoint) {
  history_.load(checkpoint);
  world_->restore(static_cast<int>(checkpoint.number("step")), history_.census,
                  [&](Part part, int* values, std::size_t count) {
                    checkpoint.read(part_names.at(static_cast<int>(part)), values, count);
                  });
  history_.renew_last_row(config_.model, world_->step(), needs_row());
  // The last clip ends with the run, whose length a resume may have changed.
  for (auto frame = history_.frames.begin(); frame != history_.frames.end();)
    frame = has_frame(config_, frame->first) ? std::next(frame) : history_.frames.erase(frame);
}

run::Findings Island::finish(io::Hdf5Writer& arrays) {
  return write_results(config_, history_, *world_, arrays);
}

}  // namespace yoke::life
