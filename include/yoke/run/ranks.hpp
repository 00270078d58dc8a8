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

// The half-open range of items [first, last).
struct Share {
  std::int64_t first = 0, last = 0;

  [[nodiscard]] std::int64_t size() const { return last - first; }
};

// Counts one rank's communication.
struct Exchanges {
  std::int64_t count = 0;
  std::int64_t bytes = 0;      // Received.
  double waiting_seconds = 0;  // Spent waiting for all ranks to enter a collective.
  double moving_seconds = 0;
};

// The MPI processes that share a run. All must call the same collectives in the same order, from
// their main threads and inside together(). Each collective begins by exchanging a status, which a
// rank that has failed also sends. So it throws on all ranks or on none, and cannot deadlock.
class Ranks {
 public:
  Ranks() = default;  // This process alone.

  // Returns the processes of mpirun or srun that pass the same name, or this one alone if there is
  // no launcher. Unless the program has initialised MPI, this does, and finalises it at exit. Call
  // it before Kokkos starts, because ranks that share cores divide their threads. Throws InputError
  // if the launcher's processes cannot reach each other.
  static Ranks launched(std::string const& name);

  // These need no communication. Rank 0 leads, and on_this_node() is in ascending order.
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool leads() const { return rank_ == 0; }
  [[nodiscard]] std::vector<int> const& on_this_node() const { return on_this_node_; }
  [[nodiscard]] Exchanges exchanges() const;

  // Returns the part of `count` items that `rank` gets when they are divided evenly.
  [[nodiscard]] Share share(std::int64_t count, int rank) const {
    return {count * rank / size_, count * (rank + 1) / size_};
  }

  // Runs `work`. If it throws on any rank, all throw the most severe error (lowest rank on ties).
  void together(std::function<void()> const& work) const;

  // The remaining functions are collectives.

  // Returns the group of the first `count` ranks to its members, and nothing to the others.
  [[nodiscard]] std::optional<Ranks> first(int count) const;

  // Returns every rank's value, in rank order. T must be trivially copyable, and not bool.
  template <class T>
  [[nodiscard]] std::vector<T> allgather(T const& mine) const {
    return concatenated(&mine, std::vector<std::int64_t>(size_, 1));
  }

  // These reduce over all ranks, in rank order, and return the result on every rank.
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

  // Returns the element-wise sum over all ranks, whose vectors must have the same length.
  [[nodiscard]] std::vector<std::int64_t> allreduce_sum(std::vector<std::int64_t> mine) const;

  // Concatenates all ranks' values in rank order. Throws if they exceed 2 GB in all.
  template <class T>
  [[nodiscard]] std::vector<T> allgatherv(std::vector<T> const& mine) const {
    return concatenated(mine.data(), exchange_status(static_cast<std::int64_t>(mine.size())));
  }

  // Returns every rank's string, in rank order.
  [[nodiscard]] std::vector<std::string> allgather_text(std::string const& mine) const;

  // Counts the ranks of this node, this one included, that pass the same name.
  [[nodiscard]] int neighbours_with(std::string const& name) const;

  // Copies the sender's `values` to rank 0 or to all ranks, resizing theirs. Any size is allowed.
  enum class To { leader, all };
  template <class T>
  void broadcast(int sender, To to, std::vector<T>& values) const {
    static_assert(std::is_trivially_copyable_v<T>);
    std::int64_t const count = exchange_status(static_cast<std::int64_t>(values.size()))[sender];
    if (leads() || to == To::all) values.resize(count);
    broadcast_bytes(sender, to, values.data(), count * sizeof(T));
  }

  // Swaps halos with both neighbours in the ring of ranks; with one rank it does nothing. A Halo
  // has the send and receive buffers for one neighbour. Throws if a message exceeds 2 GB.
  struct Halo {
    void const* out = nullptr;
    std::size_t out_bytes = 0;
    void* in = nullptr;
    std::size_t in_bytes = 0;
  };
  void sendrecv(Halo const& with_previous, Halo const& with_next) const;

  // Sends `mine` to the next rank in the ring, and returns the values of the previous one.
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

  // Zeroes and returns a counter in memory that the ranks of this node share. A collective must lie
  // between its last use and the next call. Throws std::logic_error if there is only one rank.
  [[nodiscard]] std::atomic<int>& node_counter() const;

 private:
  explicit Ranks(std::shared_ptr<Communicator> comm);

  // Allgathers `answer`. A negative one reports a failure, which is then thrown on all ranks.
  // NOLINTNEXTLINE(modernize-use-nodiscard): it is also a barrier.
  std::vector<std::int64_t> exchange_status(std::int64_t answer = 0,
                                            std::string const& complaint = {}) const;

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
