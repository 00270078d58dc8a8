// Evolves a controller for a task of this program's, on any number of MPI ranks:
//   own_task FOLDER
#include <yoke/run/driver.hpp>
#include <yoke/workloads/evolve.hpp>

#include <cmath>
#include <cstdio>

using namespace yoke;

// A room that leaks heat, and a heater that should hold it at 0.
struct Room final : physics::Episode {
  void observe(float* observation) const override { observation[0] = temperature; }

  float temperature = 0;
};

class Thermostat final : public physics::Task {
 public:
  [[nodiscard]] int observations() const override { return 1; }
  [[nodiscard]] int actions() const override { return 1; }
  [[nodiscard]] double worst_reward() const override { return -1000; }

  [[nodiscard]] std::unique_ptr<physics::Episode> start(RandomId const& id,
                                                        physics::Mode /*mode*/) const override {
    auto room = std::make_unique<Room>();
    room->temperature = RandomSequence(id).uniform(-1, 1);
    return room;
  }

  void step(physics::Episode* const* episodes, float const* action, int count) const override {
    for (int i = 0; i < count; ++i) {
      auto& room = static_cast<Room&>(*episodes[i]);
      room.temperature += 0.2F * action[i] - 0.05F;
      room.reward -= std::abs(room.temperature);
      if (++room.steps == 50) room.ending = physics::Ending::out_of_time;
    }
  }
};

run::Plan plan(io::Deck& deck, std::uint64_t seed) {
  return evolve::plan_task(deck, seed, std::make_shared<Thermostat>());
}

int main(int argc, char** argv) {
  std::string const folder = argc > 1 ? argv[1] : "runs/thermostat";
  run::Allocation const allocation{run::Ranks::launched(folder)};
  try {
    io::Deck const deck("workload = 'evolve'\nevolve.generations = 60", "the thermostat's deck");
    run::execute(deck, {{"evolve", plan}}, folder, run::Existing::resume, allocation);
  } catch (std::exception const& error) {
    if (allocation.ranks.leads()) std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
