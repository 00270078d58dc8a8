#pragma once

#include "yoke/run/ranks.hpp"

namespace yoke::run {

// The MPI operations that Ranks needs. All are blocking, and all but send() are collective.
class Communicator {
 public:
  virtual ~Communicator() = default;

  // Like MPI_Comm_split. A rank that passes a negative colour gets null.
  [[nodiscard]] virtual std::shared_ptr<Communicator> split(int colour) = 0;

  // Unlike the others, this backs off instead of spinning, so it suits long waits.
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

// The program, such as mpirun or srun, that started this process as one of several.
struct Launcher {
  std::string variable;  // The environment variable that revealed it.
  int size;              // The number of processes, or 0 if it does not say.
};

// Returns nothing for a lone process, for which MPI would take a third of a second to start a
// daemon.
std::optional<Launcher> find_launcher();

// Returns a duplicate of MPI_COMM_WORLD, or null in a build without MPI. Initialises MPI if needed.
std::shared_ptr<Communicator> connect();

// Returns the MPI library's name and version, or "none" in a build without MPI.
std::string mpi_version();

}  // namespace yoke::run
