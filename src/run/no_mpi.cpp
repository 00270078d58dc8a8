#include "communicator.hpp"

namespace yoke::run {

std::shared_ptr<Communicator> connect() { return nullptr; }

std::string mpi_version() { return "none"; }

}  // namespace yoke::run
