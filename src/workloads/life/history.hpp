#pragma once

#include <map>

#include "config.hpp"
#include "lineage.hpp"

namespace yoke::life {

// What the host remembers of a run.
struct History {
  History(Model const& model, Census const& start);

  // For the census, at this step.
  void add_row(Model const& model, int step);

  // After a load. A run's last step has a row whatever the schedule, and the deck may have moved
  // it.
  void renew_last_row(Model const& model, int step, bool needed);

  [[nodiscard]] bool extinct(Model const& model) const {
    return model.creatures > 0 && census[Count::population] == 0;
  }

  // What the creatures and the ripe food hold, less what the books say that they should.
  [[nodiscard]] std::int64_t energy_error(Model const& model) const;

  void save(io::Hdf5Writer& checkpoint) const;
  void load(io::Hdf5Reader const& checkpoint);

  std::int64_t first_energy;
  Census census;
  io::Table table;
  Lineage lineage;
  std::map<int, std::vector<Sprite>> frames = {};  // By step.

  double stepping_seconds = 0;
  Seconds seconds = {};
  Traffic traffic = {};
};

}  // namespace yoke::life
