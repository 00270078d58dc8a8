#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <utility>

#include "device.hpp"

namespace yoke::transfer {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

// Returns the rest of the file's first line that begins with `start`, or an empty string.
std::string after(std::filesystem::path const& file, std::string const& start) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.rfind(start, 0) == 0) return line.substr(start.size());
  }
  return {};
}

double number_after(std::filesystem::path const& file, std::string const& start) {
  return std::strtod(after(file, start).c_str(), nullptr);
}

// The file and key names of one version of Linux control groups (cgroups).
struct GroupFiles {
  char const *controller, *limit, *usage, *statistic_prefix;
};
constexpr GroupFiles version_1 = {"memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                                  "total_"};
constexpr GroupFiles version_2 = {"", "memory.max", "memory.current", ""};

// The reported usage includes the page cache, which the kernel can reclaim, so that counts as free.
double free_in_group(std::filesystem::path const& group, GroupFiles const& files) {
  double const limit = number_after(group / files.limit, "");
  if (limit <= 0) return unlimited;
  double used = number_after(group / files.usage, "");
  for (char const* const cache : {"active_file ", "inactive_file "})
    used -= number_after(group / "memory.stat", std::string(files.statistic_prefix) + cache);
  return std::clamp(limit - used, 0.0, limit);
}

// The process's group, from lines of the form "id:controller,controller:/path".
std::filesystem::path own_group(std::filesystem::path const& root, std::string const& controller) {
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    if (("," + controllers + ",").find("," + controller + ",") != std::string::npos) return path;
  }
  return {};
}

// Batch schedulers put their limit on this process's group or on one above it. A container sees its
// own group at the top.
double free_in_groups(std::filesystem::path const& root, GroupFiles const& files) {
  std::filesystem::path group = root / "sys/fs/cgroup" / files.controller;
  double bytes = free_in_group(group, files);
  for (auto const& part : own_group(root, files.controller).relative_path()) {
    group /= part;
    bytes = std::min(bytes, free_in_group(group, files));
  }
  return bytes;
}

}  // namespace

std::string host_name() {
  std::string const name = after("/proc/cpuinfo", "model name\t: ");
  return name.empty() ? "host processor" : name;
}

double free_node_bytes(std::filesystem::path const& root) {
  double const available = 1024 * number_after(root / "proc/meminfo", "MemAvailable:");
  return std::min({available > 0 ? available : unlimited, free_in_groups(root, version_1),
                   free_in_groups(root, version_2)});
}

double free_node_bytes() { return free_node_bytes("/"); }

double free_host_bytes() {
  double bytes = free_node_bytes();
  for (auto const& [resource, in_use] :
       {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    double const used = 1024 * number_after("/proc/self/status", in_use);
    bytes = std::clamp(static_cast<double>(limit.rlim_cur) - used, 0.0, bytes);
  }
  return bytes;
}

}  // namespace yoke::transfer
