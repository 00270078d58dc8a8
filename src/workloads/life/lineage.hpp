#pragma once

#include "yoke/workloads/life.hpp"

namespace yoke::life {

// Who descends from whom. Creatures are numbered in the order of birth, founders first. Lines that
// lead to no slot's present or last occupant are forgotten, so it stays small.
class Lineage {
 public:
  struct Member {
    std::int64_t id, parent, step, neurons;  // A founder's parent is -1.
  };

  explicit Lineage(Model const& model);

  void add(std::vector<Birth> const& births);

  [[nodiscard]] std::int64_t occupant(int slot) const { return occupants_[slot]; }

  // These occupants and all their ancestors, by rising id.
  [[nodiscard]] std::vector<Member> ancestry(std::vector<std::int64_t> const& ids) const;

  void save(io::Hdf5Writer& checkpoint) const;
  void load(io::Hdf5Reader const& checkpoint);

 private:
  std::vector<Member> members_;  // By rising id. The last is always an occupant.
  std::vector<std::int64_t> occupants_;
  std::size_t kept_ = 0;  // At the last pruning.
};

}  // namespace yoke::life
