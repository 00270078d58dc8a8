#pragma once

#include <future>

#include "names.hpp"

namespace yoke::network {

// Numbers the neuron names of a long file, ignoring letter case, on a background thread.
class NameCollector {
 public:
  void add(std::string const& name);

  struct Collected {
    Names names;
    std::vector<int> neurons;                                      // One for each add().
    std::optional<std::pair<std::string, std::string>> spellings;  // Two spellings of one name.
  };

  // Call once, last. Neurons are numbered in name order, so the file's row order does not matter.
  Collected finish();

 private:
  static constexpr int vacant = -1;

  struct Slot {
    std::uint32_t hash = 0;
    int name = vacant;
  };

  // A name, and the hash of its lower-case form.
  using Hashed = std::pair<std::string_view, std::uint32_t>;

  void submit_batch();
  void number(std::string_view batch);

  // Looks up and inserts a group of names at once, so that their cache misses overlap.
  void look_up(std::vector<Hashed> const& group);
  Slot& slot_of(std::uint32_t hash, std::string_view name);

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  std::vector<std::string> names_;
  std::vector<int> neurons_;
  std::optional<std::pair<std::string, std::string>> spellings_;

  alignas(128) std::string batch_;  // NUL-terminated names, aligned to avoid false sharing.
  std::future<void> numbering_;     // Declared last, so it is joined before the others die.
};

}  // namespace yoke::network
