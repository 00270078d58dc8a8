#include "lineage.hpp"

#include <algorithm>

#include "records.hpp"

namespace yoke::life {

Lineage::Lineage(Model const& model) : occupants_(model.pool, -1) {
  for (int slot = 0; slot < model.creatures; ++slot) {
    members_.push_back({slot, -1, 0, model.neurons});
    occupants_[slot] = slot;
  }
}

void Lineage::add(std::vector<Birth> const& births) {
  for (Birth const& birth : births) {
    std::int64_t const id = members_.back().id + 1;
    members_.push_back({id, occupants_[birth.parent_slot], birth.step, birth.neurons});
    occupants_[birth.slot] = id;
  }
  if (members_.size() > 2 * (kept_ + occupants_.size())) {
    members_ = ancestry(occupants_);
    kept_ = members_.size();
  }
}

std::vector<Lineage::Member> Lineage::ancestry(std::vector<std::int64_t> const& ids) const {
  std::vector<bool> wanted(members_.size());
  for (std::int64_t id : ids) {
    while (id >= 0) {
      auto const member = std::partition_point(members_.begin(), members_.end(),
                                               [&](Member const& one) { return one.id < id; });
      if (wanted[member - members_.begin()]) break;
      wanted[member - members_.begin()] = true;
      id = member->parent;
    }
  }
  std::vector<Member> found;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    if (wanted[i]) found.push_back(members_[i]);
  }
  return found;
}

void Lineage::save(io::Hdf5Writer& checkpoint) const {
  checkpoint.write_values("lineage", recast<std::int64_t>(members_));
  checkpoint.write_values("occupants", occupants_);
}

void Lineage::load(io::Hdf5Reader const& checkpoint) {
  members_ = recast<Member>(checkpoint.read<std::int64_t>("lineage"));
  checkpoint.read("occupants", occupants_.data(), occupants_.size());
}

}  // namespace yoke::life
