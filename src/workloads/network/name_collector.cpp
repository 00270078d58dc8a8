#include "name_collector.hpp"

#include <algorithm>
#include <utility>

#include "io/text.hpp"

namespace yoke::network {

void NameCollector::add(std::string const& name) {
  batch_.append(name.c_str(), name.size() + 1);
  if (batch_.size() > 1 << 20) submit_batch();
}

void NameCollector::submit_batch() {
  if (numbering_.valid()) numbering_.get();
  numbering_ = std::async(std::launch::async, [this, batch = batch_] { number(batch); });
  batch_.clear();
}

void NameCollector::number(std::string_view batch) {
  std::string const lower = io::lower_case(batch);
  std::vector<Hashed> group;
  for (std::size_t at = 0; at < batch.size();) {
    std::string_view const key = &lower[at];
    auto const hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(key));
    __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]);
    group.emplace_back(batch.substr(at, key.size()), hash);
    at += key.size() + 1;
    if (group.size() < 64 && at < batch.size()) continue;
    look_up(group);
    group.clear();
  }
}

NameCollector::Slot& NameCollector::slot_of(std::uint32_t hash, std::string_view name) {
  for (std::size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.name == vacant) return slot;
    if (slot.hash != hash) continue;
    std::string const& known = names_[slot.name];
    if (known == name) return slot;
    if (io::lower_case(known) != io::lower_case(name)) continue;
    if (!spellings_) spellings_.emplace(known, name);
    return slot;
  }
}

void NameCollector::look_up(std::vector<Hashed> const& group) {
  for (auto const& [name, hash] : group) {
    int const likely = slots_[hash & (slots_.size() - 1)].name;
    if (likely == vacant) continue;
    __builtin_prefetch(&names_[likely]);
    __builtin_prefetch(&names_[likely] + 1);  // A comparison reads on into the next cache line.
  }
  for (auto const& [name, hash] : group) {
    Slot& slot = slot_of(hash, name);
    if (slot.name == vacant) {
      slot = {hash, static_cast<int>(names_.size())};
      names_.emplace_back(name);
    }
    neurons_.push_back(slot.name);
  }
  if (3 * names_.size() < slots_.size()) return;
  for (Slot const slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.name != vacant) slot_of(slot.hash, names_[slot.name]) = slot;
  }
}

NameCollector::Collected NameCollector::finish() {
  submit_batch();
  numbering_.get();
  std::vector<std::pair<std::string, int>> order;
  order.reserve(names_.size());
  for (auto const& name : names_) order.emplace_back(Names::sort_key(name), order.size());
  auto const middle = order.begin() + static_cast<std::ptrdiff_t>(order.size() / 2);
  auto first_half = std::async(std::launch::async, [&] { std::sort(order.begin(), middle); });
  std::sort(middle, order.end());
  first_half.get();
  std::inplace_merge(order.begin(), middle, order.end());
  std::vector<int> place(names_.size());
  std::vector<std::string> sorted;
  for (auto const& [key, index] : order) {
    place[index] = static_cast<int>(sorted.size());
    sorted.push_back(std::move(names_[index]));
  }
  for (int& neuron : neurons_) neuron = place[neuron];
  return {Names(std::move(sorted)), std::move(neurons_), spellings_};
}

}  // namespace yoke::network
