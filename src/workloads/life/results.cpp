#include "results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/runtime.hpp"
#include "yoke/core/detail/stopwatch.hpp"

namespace yoke::life {
namespace {

using run::Json;

char const* const script =
#include "scene.js.inc"
    ;

constexpr std::array all_parts = {Part::bodies, Part::creatures, Part::links, Part::values};

// Encodes each sprite as seven 6-bit characters, to keep the page small. scene.js decodes them.
std::string packed(std::vector<Sprite> const& sprites) {
  std::string text;
  auto const add = [&](unsigned bits) { text += static_cast<char>('?' + (bits & 63U)); };
  for (Sprite const& sprite : sprites) {
    for (unsigned const value :
         {sprite.x / 16U, sprite.y / 16U, std::min(sprite.radius / 4U, 4095U)}) {
      add(value >> 6U);
      add(value);
    }
    add(sprite.kind * 16U + (sprite.heading + 8U) / 16 % 16);
  }
  return text;
}

// Returns the frames for the report's player.
Json scene(Config const& config, History const& history) {
  Json frames = Json::array();
  for (auto const& [step, sprites] : history.frames)
    frames.push_back({{"step", step}, {"sprites", packed(sprites)}});
  return {{"side", frame_side(config.model)}, {"stride", steps_in_frame}, {"frames", frames}};
}

void add_gain(run::Findings& findings, double gain) {
  findings.results["arena_gain"] = gain;
  findings.headline +=
      fmt::format(" In the arena, late brains find {:.2f} times the food of the first.", gain);
}

// Compares the founders' brains with an evenly spaced sample of the living creatures' brains.
void run_arena(Config const& config, History const& history, World& world,
               std::vector<int> const& living, run::Findings& findings, Digest& digest) {
  Region const region("yoke::life::arena");
  Model const arena = arena_for(config.model);
  std::vector<Genome> late(std::min<std::size_t>(arena.creatures, living.size()));
  for (std::size_t i = 0; i < late.size(); ++i)
    late[i] = world.genome(living[i * living.size() / late.size()]);
  std::vector const meals = {forage(arena, history.first_genomes, config.arena_steps),
                             forage(arena, late, config.arena_steps)};
  digest.add(meals);
  findings.results["arena_first"] = meals[0];
  findings.results["arena_late"] = meals[1];
  if (meals[0] > 0) add_gain(findings, meals[1] / meals[0]);
}

// Returns the results that apply both to one world and to the sum over islands.
Json totals_of(Model const& model, History const& history, int step) {
  Census const& census = history.census;
  double const steps = step;
  return {{"reason", history.extinct(model) ? "extinction" : "steps"},
          {"steps", step},
          {"steps_per_second", steps / history.stepping_seconds},
          {"size", model.size},
          {"regrow", model.regrow},
          {"contacts", census[Count::contacts]},
          {"births", census[Count::births]},
          {"deaths", census[Count::deaths]},
          {"population", census[Count::population]},
          {"mean_population", static_cast<double>(census[Count::lived]) / steps},
          {"delayed_births", census[Count::delayed]},
          {"meals", census[Count::meals]},
          {"contested_meals", census[Count::contested]},
          {"energy_start", history.first_energy},
          {"energy_regrown", census[Count::regrown] * model.food_energy},
          {"energy_spent", census[Count::spent]},
          {"energy_buried", census[Count::buried]},
          {"energy_in_creatures", census[Count::held]},
          {"energy_in_food", census[Count::ripe] * model.food_energy},
          {"energy_error", history.energy_error(model)}};
}

Json measures_of(History const& history, World& world) {
  double const steps = world.step();
  double snapshot_words = 0;
  for (Part const part : all_parts) snapshot_words += static_cast<double>(world.size_of(part));
  return {{"overlaps", world.overlaps()},
          {"bytes_to_host_per_step", history.traffic.to_host / steps},
          {"bytes_to_device_per_step", history.traffic.to_device / steps},
          {"bytes_per_checkpoint", snapshot_words * sizeof(int)},
          {"bytes_per_particle", world.particle_bytes()},
          {"bytes_per_creature", world.creature_bytes()}};
}

run::Findings total_results(Config const& config, History const& history, int step) {
  Model const& model = config.model;
  Census const& census = history.census;
  run::Findings findings;
  findings.results = totals_of(model, history, step);
  findings.headline =
      history.extinct(model)
          ? fmt::format("Extinction: the last creature died in step {}.", step)
          : fmt::format(
                "{} creatures live among {} particles{} after {} steps, at {:.0f} a second.",
                census[Count::population], std::int64_t{model.particles} * config.islands,
                config.islands > 1 ? fmt::format(" on {} islands", config.islands) : "", step,
                step / history.stepping_seconds);
  if (census[Count::delayed] > 0) {
    findings.warnings.push_back(
        fmt::format("The pool of {} was full, which delayed births: parents waited {} steps in "
                    "all. A larger life.pool makes room.",
                    model.pool, census[Count::delayed]));
  }
  findings.plots = {{"Population", "step", {"population"}},
                    {"Ripe food", "step", {"ripe_food"}},
                    {"Energy of a creature", "step", {"mean_energy"}},
                    {"Brain size", "step", {"mean_neurons"}},
                    {"Links in a brain", "step", {"mean_links"}},
                    {"Generations", "step", {"mean_generation"}}};
  return findings;
}

}  // namespace

run::Findings write_results(Config const& config, History const& history, World& world,
                            io::Hdf5Writer& arrays) {
  run::Findings findings = total_results(config, history, world.step());
  findings.results.update(measures_of(history, world));

  Digest digest;
  digest.add(history.table.values);
  world.take_snapshot();
  auto const hash = [&](int const* values, std::size_t count) { digest.add(values, count); };
  for (Part const part : all_parts) world.read_snapshot(part, hash);
  std::vector<Creature> const slots = read_slots(world);
  write_arrays(config.model, world, slots, history.lineage, arrays, digest);
  Stopwatch const clock;
  if (config.arena_steps > 0 && history.census[Count::population] > 0)
    run_arena(config, history, world, living_slots(slots), findings, digest);
  findings.digest = digest.hex();

  findings.phases = {{"collisions", history.seconds.collisions},
                     {"networks", history.seconds.networks},
                     {"senses", history.seconds.senses},
                     {"lives", history.seconds.lives},
                     {"arena", clock.seconds()}};
  findings.script = script;
  findings.scene = [&] { return scene(config, history); };
  return findings;
}

run::Findings write_island_results(Config const& config, History const& history, int step,
                                   Json const& islands, run::Findings const& first) {
  run::Findings findings = total_results(config, history, step);
  Digest digest;
  digest.add(history.table.values);
  for (Json const& island : islands) {
    auto const own = island["digest"].get<std::string>();
    digest.add(own.data(), own.size());
  }
  findings.digest = digest.hex();

  auto const sum = [&](std::string const& key) {
    double total = 0;
    for (Json const& island : islands) total += island.value(key, 0.0);
    return total;
  };
  if (sum("arena_first") > 0) add_gain(findings, sum("arena_late") / sum("arena_first"));
  for (run::Phase const& phase : first.phases)
    findings.phases.push_back({phase.name, sum(phase.name + "_seconds")});
  findings.results["islands"] = islands;
  findings.script = first.script;
  findings.scene = first.scene;
  return findings;
}

}  // namespace yoke::life
