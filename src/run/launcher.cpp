#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "communicator.hpp"
#include "io/descriptor.hpp"

namespace yoke::run {
namespace {

int number_in(char const* variable) {
  char const* const text = std::getenv(variable);
  return text == nullptr ? 0 : static_cast<int>(std::strtol(text, nullptr, 10));
}

// The shell of `srun -n 4 --pty bash` passes on the variables of four tasks, but no other task will
// run what is typed there. It is told by its terminal, which the tasks of a nested srun lack.
bool typed_in_slurm_shell() {
  if (std::getenv("SLURM_PTY_PORT") == nullptr || number_in("SLURM_TASK_PID") == getpid())
    return false;
  return io::Descriptor(open("/dev/tty", O_RDONLY | O_NOCTTY | O_CLOEXEC)).get() >= 0;
}

std::optional<Launcher> sized_by(char const* variable) {
  int const size = number_in(variable);
  return size > 1 ? std::optional(Launcher{variable, size}) : std::nullopt;
}

}  // namespace

// mpirun is checked first, since it may have been started within a Slurm job step.
std::optional<Launcher> find_launcher() {
  auto const is_set = [](char const* variable) { return std::getenv(variable) != nullptr; };
  if (is_set("OMPI_COMM_WORLD_SIZE")) return sized_by("OMPI_COMM_WORLD_SIZE");
  bool const by_hydra = is_set("MPI_LOCALNRANKS");  // The mpiexec of MPICH and its relatives.
  if (!by_hydra && typed_in_slurm_shell()) return std::nullopt;
  for (char const* const variable : {"PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (is_set(variable)) return sized_by(variable);
  }
  return is_set("PMIX_RANK") ? std::optional(Launcher{"PMIX_RANK", 0}) : std::nullopt;
}

}  // namespace yoke::run
