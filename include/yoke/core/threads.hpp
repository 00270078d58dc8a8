#pragma once

#include <atomic>
#include <functional>

#include "yoke/core/stopwatch.hpp"

// The one pool of host threads: OpenMP's, in both builds, sized by OMP_NUM_THREADS.
namespace yoke {

int host_threads();

// GNU OpenMP spins for milliseconds at each barrier, which beside a busy process starves the very
// thread that it waits for. It reads its settings before main(), so this may restart the program
// with a shorter spin: call it first. It leaves alone a user's own wait policy, and pinned threads.
void restart_with_short_spins(char** argv);

// Runs work(thread, threads) once on every thread, then rethrows the first exception.
void on_host_threads(std::function<void(int, int)> const& work);

// One wait for another thread or the device. It spins while the answer is likely to be near, and
// then gives up the core, which the thread that it waits for may need.
class Backoff {
 public:
  void pause();
  [[nodiscard]] double seconds() const { return waited_.seconds(); }

 private:
  Stopwatch waited_;
};

// For sections of a few instructions, where a mutex's system call would cost more than the work.
class SpinLock {
 public:
  bool try_lock() {
    return !held_.load(std::memory_order_relaxed) &&
           !held_.exchange(true, std::memory_order_acquire);
  }

  void lock() {
    if (try_lock()) return;
    for (Backoff backoff; !try_lock();) backoff.pause();
  }

  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_{false};
};

}  // namespace yoke
