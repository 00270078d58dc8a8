// A library to preload, which makes the process one on another machine of a cluster. YOKE_FLOCK is
// how its mount answers flock(): "none" fails, as Lustre's noflock does, and "local" always
// succeeds.

#include <dlfcn.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

extern "C" int flock(int /*descriptor*/, int /*operation*/) {
  char const* const kind = std::getenv("YOKE_FLOCK");
  if (kind != nullptr && std::strcmp(kind, "local") == 0) return 0;
  errno = ENOSYS;
  return -1;
}

// The second file has another identifier at every reading.
extern "C" void* fopen64(char const* path, char const* mode) {
  if (std::strcmp(path, "/proc/sys/kernel/random/boot_id") == 0)
    path = "/proc/sys/kernel/random/uuid";
  return reinterpret_cast<decltype(&fopen64)>(dlsym(RTLD_NEXT, "fopen64"))(path, mode);
}
