#pragma once

#include "yoke/workloads/life.hpp"

namespace yoke::life {

// The family tree. Creatures are numbered in order of birth, founders (the initial creatures)
// first. To keep it small, branches that lead to no slot's current or last occupant are pruned.
class Lineage {
 public:
  struct Member {
    std::int64_t id, parent, step, neurons;  // A founder's parent is -1.
  };

  explicit Lineage(Model const& model);

  void set_founder_neurons(int slot, int neurons) { members_[slot].neurons = neurons; }
  void add(std::vector<Birth> const& births);

  [[nodiscard]] std::int64_t occupant(int slot) const { return occupants_[slot]; }

  // Returns these slot occupants and all their ancestors, sorted by id.
  [[nodiscard]] std::vector<Member> ancestry(std::vector<std::int64_t> const& ids) const;

  void save(io::Hdf5Writer& checkpoint) const;
  void load(io::Hdf5Reader const& checkpoint);

 private:
  std::vector<Member> members_;  // Sorted by id. The last always occupies a slot.
  std::vector<std::int64_t> occupants_;
  std::size_t kept_ = 0;  // The number of members after the last pruning.
};

}  // namespace yoke::life
