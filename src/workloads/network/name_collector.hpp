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

  // A name, and its hash in lower case.
  using Hashed = std::pair<std::string_view, std::uint32_t>;

  void hand_over();
  void number(std::string_view batch);

  // Together, so that their cache misses overlap.
  void look_up(std::vector<Hashed> const& group);
  Slot& slot_of(std::uint32_t hash, std::string_view name);

  std::vector<Slot> slots_ = std::vector<Slot>(1024);
  std::vector<std::string> names_;
  std::vector<int> neurons_;
  std::optional<std::pair<std::string, std::string>> spellings_;

  alignas(128) std::string batch_;  // Each name ends in a NUL. In a cache line of the reader's own.
  std::future<void> numbering_;     // Last: it uses the others.
};

}  // namespace yoke::network
