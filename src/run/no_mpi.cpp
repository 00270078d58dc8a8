#include "wire.hpp"

namespace yoke::run {

std::shared_ptr<Wire> connect() { return nullptr; }

std::string mpi_version() { return "none"; }

}  // namespace yoke::run
