#include "launcher.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace yoke::run {
namespace {

int number_in(char const* variable) {
  char const* const text = std::getenv(variable);
  return text == nullptr ? 0 : static_cast<int>(std::strtol(text, nullptr, 10));
}

// The shell of `srun -n 4 --pty bash` hands on the variables of four tasks, but only it has a
// terminal, and no other task will run what is typed there. The tasks of a further srun have none.
bool typed_in_slurm_shell() {
  if (std::getenv("SLURM_PTY_PORT") == nullptr || number_in("SLURM_TASK_PID") == getpid())
    return false;
  int const terminal = open("/dev/tty", O_RDONLY | O_NOCTTY | O_CLOEXEC);
  if (terminal >= 0) close(terminal);
  return terminal >= 0;
}

std::optional<Launcher> sized_by(char const* variable) {
  int const size = number_in(variable);
  return size > 1 ? std::optional(Launcher{variable, size}) : std::nullopt;
}

}  // namespace

// An mpirun comes first, since it may have been started within a step of Slurm's.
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
