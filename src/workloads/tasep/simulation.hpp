#pragma once

#include "record.hpp"
#include "start.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::tasep {

// The counts at the entries and at the exits, summed over lattices.
struct Traffic {
  [[nodiscard]] std::int64_t particles() const { return entries - exits + gained; }

  double time;
  std::int64_t entries, exits;
  std::int64_t gained;  // Attachments less detachments.
};

// Runs a batch of lattices to the model's end time. All ranks must make the same calls.
class Simulation {
 public:
  virtual ~Simulation() = default;

  [[nodiscard]] virtual bool done() const = 0;
  [[nodiscard]] virtual std::int64_t levels()
      const = 0;  // The levels swept, or steps taken, so far.
  [[nodiscard]] virtual double fraction() const = 0;

  // Has an entry for each moment that every lattice's entry and exit have passed.
  [[nodiscard]] virtual std::vector<Traffic> const& traffic() const = 0;

  // Works for some hundredths of a second.
  virtual void advance() = 0;

  // A checkpoint may be loaded into a model that differs only in a longer time.
  virtual void save(io::Hdf5Writer& checkpoint) const = 0;
  virtual void assist_save() const = 0;  // Ranks other than the leader call this for save().
  virtual void load(io::Hdf5Reader const& checkpoint) = 0;

  // Returns a record for each model, once done(). It is collective, and only the leader gets the
  // arrays.
  [[nodiscard]] virtual std::vector<Record> records() const = 0;
  [[nodiscard]] Record record() const { return records()[0]; }

  Record run_out() {
    for (; !done(); advance()) throw_if_stopped();
    return record();
  }
};

// Returns the method that the model needs, or else the one that should be faster on this device.
Method method_for(Model const& model);

// If `start` is empty, the initial particles are drawn as `model.start` says.
std::unique_ptr<Simulation> make_simulation(Model const& model, Tiling const& tiling,
                                            run::Ranks const& ranks = {},
                                            Configuration const& start = {});

// Runs on one rank. The models may differ in their sites, footprints, rates, alphas and betas.
std::unique_ptr<Simulation> make_event_simulation(std::vector<Model> models, Tiling const& tiling,
                                                  Configuration const& start = {});

// Returns the method that wrote a checkpoint, which must also go on from it.
Method method_of(io::Hdf5Reader const& checkpoint);

}  // namespace yoke::tasep
