#pragma once

#include <atomic>
#include <chrono>
#include <future>

#include "io/descriptor.hpp"
#include "yoke/io/files.hpp"

namespace yoke::run {

// Creates a folder and locks it against other processes, on any machine.
//
// flock() does that at once where it works, but on Lustre and NFS it may be missing or silently
// local to each machine. So the holder also keeps a claim, a file whose mtime it renews. A
// claim that nobody renews for a whole lease was left by a run that is dead or suspended.
class FolderLock {
 public:
  static constexpr char const* file_name = ".lock";
  static constexpr char const* claim_extension = ".yoke-claim";
  static constexpr std::chrono::seconds renewal{1};
  static constexpr std::chrono::seconds lease{30};

  // Throws InputError if the folder is in use. It may wait out another machine's claim.
  explicit FolderLock(io::Path folder);
  ~FolderLock();

  // False once another run has taken the folder, as it may while this one is suspended.
  [[nodiscard]] bool held() const;

 private:
  void clear_other_claims(bool has_flock) const;
  void release();
  bool renew() const;

  io::Path folder_, claim_;
  io::Descriptor lock_file_;
  mutable std::atomic<std::chrono::system_clock::time_point> renewed_;
  std::promise<void> ending_;
  std::future<void> renewing_;
};

}  // namespace yoke::run
