#pragma once

#include "yoke/run/ranks.hpp"

namespace yoke::run {

// What Ranks needs of MPI. All of a wire's ranks make each call, and it waits for them.
class Communicator {
 public:
  virtual ~Communicator() = default;

  // Ranks of one colour stay together. A colour below 0 gets null.
  [[nodiscard]] virtual std::shared_ptr<Communicator> split(int colour) = 0;

  // It soon gives up its core, so it suits long waits.
  virtual void allgather_status(std::int64_t mine, std::int64_t* all) = 0;

  virtual void allgatherv(void const* mine, void* all, std::vector<int> const& bytes) = 0;
  virtual void allreduce_sum(std::vector<std::int64_t>& values) = 0;
  virtual void broadcast(int sender, void* data, int bytes) = 0;
  virtual void send(int sender, int receiver, void* data, int bytes) = 0;
  virtual void sendrecv(Ranks::Halo const& with_previous, Ranks::Halo const& with_next) = 0;
  [[nodiscard]] virtual std::atomic<int>& node_counter() = 0;

  int rank = 0;
  int size = 1;
  std::vector<int> on_this_node;
  Exchanges exchanges;
};

// Returns all of MPI's processes, or null in a build without it. Starts MPI if it is not running.
std::shared_ptr<Communicator> connect();

// "none" in a build without it.
std::string mpi_version();

}  // namespace yoke::run
