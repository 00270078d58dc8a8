#pragma once

#include <atomic>
#include <chrono>
#include <future>

#include "yoke/io/files.hpp"

namespace yoke::run {

// Makes a folder, and holds it against other processes, on any machine.
//
// flock() does that at once where it works. But Lustre and NFS may lack it, or keep it within each
// machine without saying so. So the holder also leaves a claim, a file whose time it renews. A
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
  FolderLock(FolderLock const&) = delete;
  FolderLock& operator=(FolderLock const&) = delete;

  // False once another run has taken the folder, as it may while this one is suspended.
  [[nodiscard]] bool held() const;

 private:
  void clear_other_claims(bool has_flock) const;
  void release();
  bool renew() const;

  io::Path folder_, claim_;
  int descriptor_ = -1;
  mutable std::atomic<std::chrono::system_clock::time_point> renewed_;
  std::promise<void> ending_;
  std::future<void> renewing_;
};

}  // namespace yoke::run
