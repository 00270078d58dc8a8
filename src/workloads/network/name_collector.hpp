#pragma once

#include <future>

#include "names.hpp"

namespace yoke::network {

// Numbers the names of a long file, in any letter case, on a thread beside the reader's.
class NameCollector {
 public:
  void add(std::string const& name);

  struct Collected {
    Names names;
    std::vector<int> neurons;                                      // One for each add().
    std::optional<std::pair<std::string, std::string>> spellings;  // Two, of one name.
  };

  // The last call. Neurons are in the order of their names, so the order of the file changes
  // nothing.
  Collected finish();

 private:
  static constexpr int vacant = -1;

  struct Slot {
    std::uint32_t hash = 0;
    int name = vacant;
  };

  void hand_over();
  void queue(std::string name);

  // Names wait and are looked up together, so that their cache misses overlap.
  void look_up_waiting();
  Slot& slot_of(std::uint32_t hash, std::string const& name);

  std::vector<std::pair<std::uint32_t, std::string>> waiting_;
  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  std::vector<std::string> names_;
  std::vector<int> neurons_;
  std::optional<std::pair<std::string, std::string>> spellings_;

  std::vector<std::string> added_, handed_over_;
  std::future<void> numbering_;  // Last: it uses the others.
};

}  // namespace yoke::network
