#include "name_collector.hpp"

#include <algorithm>
#include <utility>

#include "yoke/io/text.hpp"

namespace yoke::network {

void NameCollector::add(std::string const& name) {
  added_.push_back(name);
  if (added_.size() == 1 << 15) hand_over();
}

void NameCollector::hand_over() {
  if (numbering_.valid()) numbering_.get();
  handed_over_.swap(added_);
  added_.clear();
  numbering_ = std::async(std::launch::async, [this] {
    for (std::string& name : handed_over_) queue(std::move(name));
  });
}

void NameCollector::queue(std::string name) {
  auto const hash = static_cast<std::uint32_t>(std::hash<std::string>()(io::lower_case(name)));
  __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]);
  waiting_.emplace_back(hash, std::move(name));
  if (waiting_.size() == 64) look_up_waiting();
}

NameCollector::Slot& NameCollector::slot_of(std::uint32_t hash, std::string const& name) {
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

void NameCollector::look_up_waiting() {
  for (auto const& [hash, name] : waiting_) {
    int const likely = slots_[hash & (slots_.size() - 1)].name;
    if (likely != vacant) __builtin_prefetch(&names_[likely]);
  }
  for (auto& [hash, name] : waiting_) {
    Slot& slot = slot_of(hash, name);
    if (slot.name == vacant) {
      slot = {hash, static_cast<int>(names_.size())};
      names_.push_back(std::move(name));
    }
    neurons_.push_back(slot.name);
  }
  waiting_.clear();
  if (3 * names_.size() < slots_.size()) return;
  for (Slot const slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.name != vacant) slot_of(slot.hash, names_[slot.name]) = slot;
  }
}

NameCollector::Collected NameCollector::finish() {
  hand_over();
  numbering_.get();
  look_up_waiting();
  std::vector<std::pair<std::string, int>> order;
  order.reserve(names_.size());
  for (auto const& name : names_) order.emplace_back(Names::sort_key(name), order.size());
  std::sort(order.begin(), order.end());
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
