// A library to preload. The process raises the signal YOKE_SIGNAL just before it renames or removes
// a file for the time YOKE_SIGNAL_AT, so that a test can strike at each step of a commit.

#include <dlfcn.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace {

int setting(char const* name) {
  char const* const text = std::getenv(name);
  return text == nullptr ? 0 : std::atoi(text);
}

void count_change() {
  static std::atomic<int> changes{0};
  if (++changes == setting("YOKE_SIGNAL_AT")) std::raise(setting("YOKE_SIGNAL"));
}

template <class... Arguments>
int pass_on(char const* name, Arguments... arguments) {
  count_change();
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

extern "C" int rename(char const* from, char const* to) { return pass_on("rename", from, to); }
extern "C" int remove(char const* path) { return pass_on("remove", path); }
