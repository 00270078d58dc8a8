#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <string>

#include "yoke/core/error.hpp"
#include "yoke/io/files.hpp"

namespace yoke::test {

// A file's name. The file goes when this does.
struct TemporaryFile {
  TemporaryFile() = default;
  ~TemporaryFile() { unlink(path.c_str()); }
  TemporaryFile(TemporaryFile const&) = delete;
  TemporaryFile& operator=(TemporaryFile const&) = delete;

  io::Path const path = testing::TempDir() + "yoke-test-" + std::to_string(getpid());
};

// Matches a function that throws an InputError with all of `parts` in its message.
template <class... Parts>
auto is_refused_with(Parts... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace yoke::test
