#pragma once

#include "record.hpp"
#include "start.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::tasep {

// The counts at the entries and at the exits, summed over lattices. Their difference is the number
// of particles.
struct Traffic {
  double time;
  std::int64_t entries, exits;
};

// Runs a batch of lattices to the model's end time. All ranks must make the same calls.
class Simulation {
 public:
  virtual ~Simulation() = default;

  [[nodiscard]] virtual bool done() const = 0;
  [[nodiscard]] virtual std::int64_t levels() const = 0;  // The levels swept so far.
  [[nodiscard]] virtual double fraction() const = 0;

  // Has an entry for each moment that every lattice's entry and exit have passed.
  [[nodiscard]] virtual std::vector<Traffic> const& traffic() const = 0;

  // Works for some hundredths of a second.
  virtual void advance() = 0;

  // A checkpoint may be loaded into a model that differs only in a longer time.
  virtual void save(io::Hdf5Writer& checkpoint) const = 0;
  virtual void assist_save() const = 0;  // Ranks other than the leader call this for save().
  virtual void load(io::Hdf5Reader const& checkpoint) = 0;

  // Call it once done(). It is collective, and only the leader gets the arrays.
  [[nodiscard]] virtual Record record() const = 0;

  Record run_out() {
    for (; !done(); advance()) throw_if_stopped();
    return record();
  }
};

// If `start` is empty, the initial particles are drawn as `model.start` says.
std::unique_ptr<Simulation> make_simulation(Model const& model, Tiling const& tiling,
                                            run::Ranks const& ranks = {},
                                            Configuration const& start = {});

}  // namespace yoke::tasep
