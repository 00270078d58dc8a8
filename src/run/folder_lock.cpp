#include "folder_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <optional>
#include <system_error>
#include <thread>

#include "progress_line.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::run {
namespace {

using Clock = std::chrono::system_clock;

[[noreturn]] void fail_to_write(io::Path const& folder, int error) {
  throw std::system_error(error, std::generic_category(), "cannot write " + folder.string());
}

[[noreturn]] void refuse(io::Path const& folder) {
  throw InputError(folder.string() + " is in use by another run");
}

// Identifies this boot of this machine, within which even a node-local flock() is reliable.
std::string claim_prefix() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return fmt::format(".{}.", boot.empty() ? io::unique_token() : boot);
}

// Returns a claim's mtime, by the file system's clock. Opening it bypasses NFS's attribute cache.
std::optional<std::chrono::nanoseconds> time_of(io::Path const& claim) {
  io::Descriptor const file(open(claim.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status = {};
  int const result = file.get() >= 0 ? fstat(file.get(), &status) : stat(claim.c_str(), &status);
  if (result != 0) return std::nullopt;
  return std::chrono::seconds(status.st_mtim.tv_sec) +
         std::chrono::nanoseconds(status.st_mtim.tv_nsec);
}

}  // namespace

FolderLock::FolderLock(io::Path folder)
    : folder_(std::move(folder)),
      claim_(folder_ / (claim_prefix() + io::unique_token() + claim_extension)),
      renewed_(Clock::now()) {
  std::error_code error;
  create_directories(folder_, error);
  if (error) fail_to_write(folder_, error.value());
  // The lock is on a file and not on the folder, since NFS locks only what is open for writing.
  lock_file_.reset(open((folder_ / file_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock_file_.get() < 0) fail_to_write(folder_, errno);
  try {
    bool const has_flock = flock(lock_file_.get(), LOCK_EX | LOCK_NB) == 0;
    if (!has_flock && errno == EWOULDBLOCK) refuse(folder_);
    // A run writes its claim before it looks for others, so of two at least one sees the other.
    io::write_text(claim_, "");
    renewing_ = std::async(std::launch::async, [this, ended = ending_.get_future()] {
      while (ended.wait_for(renewal) == std::future_status::timeout) renew();
    });
    clear_other_claims(has_flock);
  } catch (...) {
    release();
    throw;
  }
}

FolderLock::~FolderLock() { release(); }

void FolderLock::release() {
  ending_.set_value();
  if (renewing_.valid()) renewing_.wait();
  unlink(claim_.c_str());
}

// No other run can take the folder so soon after a renewal, so most calls need no file system.
bool FolderLock::held() const {
  return std::chrono::abs(Clock::now() - renewed_.load()) < 3 * renewal || renew();
}

// Only a missing claim file means a lost lock. Other errors may be a brief outage of the server.
bool FolderLock::renew() const {
  auto const now = Clock::now();
  if (utimensat(AT_FDCWD, claim_.c_str(), nullptr, 0) != 0)
    return errno != ENOENT && errno != ESTALE;
  renewed_ = now;
  return true;
}

void FolderLock::clear_other_claims(bool has_flock) const {
  std::filesystem::directory_iterator const entries(folder_);
  std::string const prefix = claim_prefix();
  for (io::Path const& claim : std::vector<io::Path>(begin(entries), end(entries))) {
    if (claim.extension() != claim_extension || claim == claim_) continue;
    bool const is_dead = has_flock && claim.filename().string().rfind(prefix, 0) == 0;
    auto const seen = time_of(claim);
    // This process's own claim tells the file system's time.
    auto const is_fresh = [&] {
      return seen && time_of(claim_).value_or(*seen + lease) - *seen < lease;
    };
    for (int looks = 0; !is_dead && is_fresh(); ++looks) {
      auto const latest = time_of(claim);
      if (!latest) break;
      if (latest != seen) refuse(folder_);
      throw_if_stopped();
      if (looks == 30) {
        say(fmt::format("Waiting up to {} s to be sure that the last run in {} has ended.",
                        lease.count(), folder_.string()));
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    unlink(claim.c_str());
  }
  if (!renew()) refuse(folder_);
}

}  // namespace yoke::run
