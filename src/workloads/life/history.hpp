#pragma once

#include <map>

#include "config.hpp"
#include "lineage.hpp"

namespace yoke::life {

// The host's record of a run: the history table, lineage, frames and timings.
struct History {
  History(Model const& model, Census const& start);

  // Appends a row for the current `census`.
  void add_row(Model const& model, int step);

  // Call after load(): drops any row at `step`, and adds it again if `needed`. A run's last step
  // always has a row, and a resume may have changed which step is last.
  void renew_last_row(Model const& model, int step, bool needed);

  [[nodiscard]] bool extinct(Model const& model) const {
    return model.creatures > 0 && census[Count::population] == 0;
  }

  // Returns the energy in creatures and ripe food, minus what the counts predict. It should be 0.
  [[nodiscard]] std::int64_t energy_error(Model const& model) const;

  void save(io::Hdf5Writer& checkpoint) const;
  void load(io::Hdf5Reader const& checkpoint);

  std::int64_t first_energy;
  Census census;
  io::Table table;
  Lineage lineage;
  std::vector<Genome> first_genomes = {};  // For the arena, if the founders were not random.
  std::map<int, std::vector<Sprite>> frames = {};  // By step.

  double stepping_seconds = 0;
  Seconds seconds = {};
  Traffic traffic = {};
};

}  // namespace yoke::life
