#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>

#include "yoke/transfer/device.hpp"

namespace yoke::transfer {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

// What follows `start` on the first line of a system file that begins with it.
std::string after(std::filesystem::path const& file, std::string const& start) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.rfind(start, 0) == 0) return line.substr(start.size());
  }
  return {};
}

double number_or_unlimited(std::string const& text) {
  double const number = std::strtod(text.c_str(), nullptr);
  return number > 0 ? number : unlimited;
}

// Batch schedulers and containers put their limit on this process's group or on one above it.
double control_group_limit() {
  std::filesystem::path group = "/sys/fs/cgroup";
  double limit = number_or_unlimited(after(group / "memory.max", ""));
  for (auto const& part : std::filesystem::path(after("/proc/self/cgroup", "0::/"))) {
    group /= part;
    limit = std::min(limit, number_or_unlimited(after(group / "memory.max", "")));
  }
  return limit;
}

}  // namespace

std::string host_name() {
  std::string const name = after("/proc/cpuinfo", "model name\t: ");
  return name.empty() ? "host processor" : name;
}

double free_node_bytes() {
  return std::min(1024 * number_or_unlimited(after("/proc/meminfo", "MemAvailable:")),
                  control_group_limit());
}

double free_host_bytes() {
  double bytes = free_node_bytes();
  for (auto const resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
    }
  }
  return bytes;
}

}  // namespace yoke::transfer
