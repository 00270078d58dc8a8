#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace yoke::run {

class Communicator;

// The items from `first` up to `last`.
struct Share {
  std::int64_t first = 0, last = 0;

  [[nodiscard]] std::int64_t size() const { return last - first; }
};

// What one rank has spent on the others.
struct Exchanges {
  std::int64_t count = 0;
  std::int64_t bytes = 0;      // Received.
  double waiting_seconds = 0;  // Until all had come.
  double moving_seconds = 0;
};

// The processes that share a run. All of them make the same exchanges in the same order, from their
// main threads and inside together(). An exchange begins with a roll call, which a rank that has
// failed answers too. So it throws on all ranks or on none, and nobody is left waiting.
class Ranks {
 public:
  Ranks() = default;  // This process alone.

  // Returns those of a launcher's processes that give the same name, or this one if there is no
  // launcher. Unless the program has started MPI, this starts it, to end when the process exits.
  // Call it before Kokkos starts, because ranks that share cores divide their threads.
  // Throws InputError if the launcher's processes cannot reach each other.
  static Ranks launched(std::string const& name);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool leads() const { return rank_ == 0; }
  [[nodiscard]] std::vector<int> const& on_this_node() const { return on_this_node_; }  // Rising.
  [[nodiscard]] Exchanges exchanges() const;

  // An even share of `count` items.
  [[nodiscard]] Share share(std::int64_t count, int rank) const {
    return {count * rank / size_, count * (rank + 1) / size_};
  }

  // If the work throws on any rank, this throws on all: the gravest error, of the lowest rank.
  void together(std::function<void()> const& work) const;

  // The rest are exchanges.

  // The first `count` ranks. The others get nothing.
  [[nodiscard]] std::optional<Ranks> first(int count) const;

  // Every rank's value, by rank.
  template <class T>
  [[nodiscard]] std::vector<T> allgather(T const& mine) const {
    return concatenated(&mine, std::vector<std::int64_t>(size_, 1));
  }

  template <class T>
  [[nodiscard]] T min(T const& mine) const {
    std::vector<T> const values = allgather(mine);
    return *std::min_element(values.begin(), values.end());
  }

  template <class T>
  [[nodiscard]] T max(T const& mine) const {
    std::vector<T> const values = allgather(mine);
    return *std::max_element(values.begin(), values.end());
  }

  template <class T>
  [[nodiscard]] T sum(T const& mine) const {
    T total{};
    for (T const& value : allgather(mine)) total += value;
    return total;
  }

  // Value by value. All lists have one length.
  [[nodiscard]] std::vector<std::int64_t> allreduce_sum(std::vector<std::int64_t> mine) const;

  // All ranks' values, by rank: up to 2 GB of them.
  template <class T>
  [[nodiscard]] std::vector<T> allgatherv(std::vector<T> const& mine) const {
    return concatenated(mine.data(), exchange_status(static_cast<std::int64_t>(mine.size())));
  }

  [[nodiscard]] std::vector<std::string> allgather_text(std::string const& mine) const;

  // The ranks of this node, this one included, that give the same name.
  [[nodiscard]] int neighbours_with(std::string const& name) const;

  // Makes `values` the sender's, on the leader or on all ranks. There is no limit to their size.
  enum class To { leader, all };
  template <class T>
  void broadcast(int sender, To to, std::vector<T>& values) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::int64_t const count = exchange_status(static_cast<std::int64_t>(values.size()))[sender];
    if (leads() || to == To::all) values.resize(count);
    broadcast_bytes(sender, to, values.data(), count * sizeof(T));
  }

  // What goes to a neighbour round the ring, and the room for what comes back: up to 2 GB.
  struct Halo {
    void const* out = nullptr;
    std::size_t out_bytes = 0;
    void* in = nullptr;
    std::size_t in_bytes = 0;
  };
  void sendrecv(Halo const& with_previous, Halo const& with_next) const;

  // Every rank hands its values to the next.
  template <class T>
  [[nodiscard]] std::vector<T> shift_ring(std::vector<T> const& mine) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (size_ == 1) return mine;
    auto const counts = exchange_status(static_cast<std::int64_t>(mine.size()));
    std::vector<T> theirs(counts[(rank_ + size_ - 1) % size_]);
    sendrecv({nullptr, 0, theirs.data(), theirs.size() * sizeof(T)},
             {mine.data(), mine.size() * sizeof(T)});
    return theirs;
  }

  // A counter at 0, in memory that the ranks of this node share. There must be several ranks, and
  // an exchange must lie between its last use and the next call.
  [[nodiscard]] std::atomic<int>& node_counter() const;

 private:
  explicit Ranks(std::shared_ptr<Communicator> comm);

  // Returns every rank's answer. Those below 0 are for failures.
  std::vector<std::int64_t>
  exchange_status(  // NOLINT(modernize-use-nodiscard): it is also a barrier.
      std::int64_t answer = 0, std::string const& complaint = {}) const;

  template <class T>
  [[nodiscard]] std::vector<T> concatenated(T const* mine, std::vector<std::int64_t> counts) const {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>);
    std::size_t total = 0;
    for (std::int64_t& count : counts) {
      total += count;
      count *= sizeof(T);
    }
    std::vector<T> all(total);
    gather_bytes(mine, all.data(), counts);
    return all;
  }

  void gather_bytes(void const* mine, void* all, std::vector<std::int64_t> const& bytes) const;
  void broadcast_bytes(int sender, To to, void* data, std::size_t bytes) const;

  std::shared_ptr<Communicator> comm_;  // Null for a process alone.
  int rank_ = 0;
  int size_ = 1;
  std::vector<int> on_this_node_ = {0};
};

}  // namespace yoke::run
