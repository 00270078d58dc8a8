#include "source.hpp"

#include "external.hpp"
#include "yoke/physics/variation.hpp"

namespace yoke::evolve {
namespace {

using Kind = SourceKeys::Kind;

SourceKeys read_undisturbed(io::Deck& deck) {
  auto const kind = static_cast<Kind>(deck.choice(
      "task.kind", 0, {"box2d", "recorded", "external"},
      "A creature, a table of readings, or a program. Each has its own keys: see init --set."));
  if (kind == Kind::box2d) {
    auto const creature = physics::read_creature(deck);
    auto const world = physics::read_world(deck, creature);
    return {kind,
            [=](auto const& /*earlier*/) { return Source{physics::make_task(creature, world)}; }};
  }
  if (kind == Kind::recorded) {
    auto const settings = read_recording_settings(deck);
    return {kind,
            [=, &deck](physics::Labels const& earlier) {
              Readings readings = read_readings(deck, settings, earlier.observations);
              Windows windows(deck, settings, readings);
              auto const recording = std::make_shared<Recording const>(std::move(readings),
                                                                       std::move(windows), earlier);
              return Source{recording, recording};
            },
            settings.file.empty() || settings.targets.empty()
                ? "a recorded task needs task.file and task.targets"
                : ""};
  }
  auto const settings = read_external_settings(deck);
  return {kind, [=](auto const& /*earlier*/) { return Source{make_external_task(settings)}; },
          settings.command.empty() ? "an external task needs task.command" : ""};
}

}  // namespace

SourceKeys read_source(io::Deck& deck) {
  SourceKeys keys = read_undisturbed(deck);
  keys.open = [open = keys.open,
               disturbance = physics::read_disturbance(deck)](physics::Labels const& earlier) {
    Source source = open(earlier);
    source.task = physics::disturbed(source.task, disturbance);
    return source;
  };
  return keys;
}

}  // namespace yoke::evolve
