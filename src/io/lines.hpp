#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"

// Reads text as it arrives from a pipe, a growing file or a serial device.
namespace yoke::io {

// Waits for at least a byte, and returns how many it wrote: 0 at the end.
using ByteSource = std::function<std::size_t(char* into, std::size_t most)>;

struct LiveInput {
  Path path;            // If empty, standard input is read.
  bool follow = false;  // At the end of a file, wait for more.
  int baud = 0;         // For a serial device; 0 keeps its current rate.
};

// Opens a pipe, a file or a serial device. The source throws Interrupted after a request to stop.
ByteSource open_live(LiveInput const& input);

// Whether it is a serial line, which has usually been sending since before it was opened.
bool is_serial(LiveInput const& input);

// Hands out each line as soon as its end has come, in constant memory. Lines end in LF, CR or both.
class LineReader {
 public:
  static constexpr std::size_t longest = 1 << 20;

  explicit LineReader(ByteSource source) : source_(std::move(source)), buffer_(longest + 1) {}

  // The line is valid until the next call. One over the limit is cut to `longest` + 1 bytes.
  std::optional<std::string_view> next();

  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  ByteSource source_;
  std::vector<char> buffer_;
  std::size_t start_ = 0, searched_ = 0, end_ = 0;
  bool after_return_ = false;
  bool in_long_line_ = false;
  std::int64_t number_ = 0;
};

}  // namespace yoke::io
