#pragma once

#include "yoke/run/ranks.hpp"

namespace yoke::run {

// What Ranks needs of MPI. All of a wire's ranks make each call, and it waits for them.
class Wire {
 public:
  virtual ~Wire() = default;

  // Ranks of one colour stay together. A colour below 0 gets null.
  [[nodiscard]] virtual std::shared_ptr<Wire> split(int colour) = 0;

  // It soon gives up its core, so it suits long waits.
  virtual void call_roll(std::int64_t mine, std::int64_t* all) = 0;

  virtual void gather(void const* mine, void* all, std::vector<int> const& bytes) = 0;
  virtual void add(std::vector<std::int64_t>& values) = 0;
  virtual void broadcast(int sender, void* data, int bytes) = 0;
  virtual void send(int sender, int receiver, void* data, int bytes) = 0;
  virtual void trade(Ranks::Border const& with_previous, Ranks::Border const& with_next) = 0;
  [[nodiscard]] virtual std::atomic<int>& node_counter() = 0;

  int rank = 0;
  int size = 1;
  std::vector<int> on_this_node;
  Exchanges exchanges;
};

// Starts MPI, and gives all of its processes. Null in a build without it.
std::shared_ptr<Wire> connect();

// "none" in a build without it.
std::string mpi_version();

}  // namespace yoke::run
