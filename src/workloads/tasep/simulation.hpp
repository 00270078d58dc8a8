#pragma once

#include "record.hpp"
#include "start.hpp"
#include "yoke/io/hdf5.hpp"

namespace yoke::tasep {

// The counts at the entries and at the exits, summed over lattices. Their difference is the number
// of particles.
struct Traffic {
  double time;
  std::int64_t entries, exits;
};

// Sweeps a batch of lattices to the model's end. On several ranks, all make every call.
class Simulation {
 public:
  virtual ~Simulation() = default;

  [[nodiscard]] virtual bool done() const = 0;
  [[nodiscard]] virtual std::int64_t levels() const = 0;  // Swept so far.
  [[nodiscard]] virtual double fraction() const = 0;

  // At the moments that all ends have passed.
  [[nodiscard]] virtual std::vector<Traffic> const& traffic() const = 0;

  // Works for some hundredths of a second.
  virtual void advance() = 0;

  // A run may be loaded into a model that differs in a longer time.
  virtual void save(io::Hdf5Writer& checkpoint) const = 0;
  virtual void assist_save() const = 0;  // In its place, on all but the leader.
  virtual void load(io::Hdf5Reader const& checkpoint) = 0;

  // Once done. Only the leader gets its arrays.
  [[nodiscard]] virtual Record record() const = 0;

  Record run_out() {
    while (!done()) advance();
    return record();
  }
};

// Without a `start`, it draws the model's.
std::unique_ptr<Simulation> make_simulation(Model const& model, Tiling const& tiling,
                                            run::Ranks const& ranks = {},
                                            Configuration const& start = {});

}  // namespace yoke::tasep
