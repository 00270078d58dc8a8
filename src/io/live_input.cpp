#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <memory>
#include <thread>

#include "descriptor.hpp"
#include "lines.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::io {
namespace {

speed_t speed_of(int baud) {
  std::map<int, speed_t> const speeds = {{1200, B1200},       {2400, B2400},      {4800, B4800},
                                         {9600, B9600},       {19200, B19200},    {38400, B38400},
                                         {57600, B57600},     {115200, B115200},  {230400, B230400},
                                         {460800, B460800},   {500000, B500000},  {921600, B921600},
                                         {1000000, B1000000}, {2000000, B2000000}};
  if (speeds.count(baud) > 0) return speeds.at(baud);
  std::string known;
  for (auto const& speed : speeds) known += fmt::format(" {}", speed.first);
  throw InputError(fmt::format("the baud rate is {}; it must be one of{}", baud, known));
}

class Live {
 public:
  explicit Live(LiveInput const& input)
      : name_(input.path.empty() ? "standard input" : input.path.string()), follow_(input.follow) {
    // Opening would otherwise wait for a modem's carrier, or for a named pipe's writer.
    if (!input.path.empty())
      owned_.reset(open(input.path.c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
    file_ = input.path.empty() ? STDIN_FILENO : owned_.get();
    if (file_ < 0) fail();
    if (!input.path.empty() && isatty(file_) != 0) {
      make_raw(input.baud);
    } else if (input.baud != 0) {
      throw InputError(name_ + " is no serial device, and so takes no baud rate");
    }
  }

  ~Live() {
    if (former_) tcsetattr(file_, TCSANOW, &*former_);
  }

  std::size_t read_some(char* into, std::size_t most) {
    for (;;) {
      throw_if_stopped();
      pollfd watched = {file_, POLLIN, 0};
      constexpr int slice_ms = 200;
      if (poll(&watched, 1, slice_ms) <= 0) continue;
      ssize_t const count = read(file_, into, most);
      if (count > 0) return count;
      if (count < 0 && errno != EAGAIN && errno != EINTR) fail();
      if (count == 0 && former_) throw std::runtime_error(name_ + " has been disconnected");
      if (count == 0 && !follow_) return 0;
      if (count == 0) await_growth();
    }
  }

 private:
  [[noreturn]] void fail() const {
    throw InputError(fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  }

  // A terminal would echo the readings back to the device, and hold them until a line is full.
  void make_raw(int baud) {
    termios settings = {};
    if (tcgetattr(file_, &settings) != 0) fail();
    former_ = settings;
    cfmakeraw(&settings);
    settings.c_cflag |= CLOCAL | CREAD;
    if (baud != 0) cfsetspeed(&settings, speed_of(baud));
    if (tcsetattr(file_, TCSANOW, &settings) != 0) fail();
  }

  // Polls, which also works where another machine writes the file. A truncated file is read anew.
  void await_growth() const {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    struct stat status = {};
    bool const cut_back = fstat(file_, &status) == 0 && status.st_size < lseek(file_, 0, SEEK_CUR);
    if (cut_back) lseek(file_, 0, SEEK_SET);
  }

  std::string name_;
  bool follow_;
  Descriptor owned_;
  int file_;
  std::optional<termios> former_;  // A serial device's settings, to restore at the end.
};

}  // namespace

// Standard input may be redirected from a serial line. Unlike the controlling terminal that a
// person types at, such a line has no foreground process group.
bool is_serial(LiveInput const& input) {
  if (input.path.empty()) return isatty(STDIN_FILENO) != 0 && tcgetpgrp(STDIN_FILENO) < 0;
  std::error_code reported_when_opened;
  return is_character_file(input.path, reported_when_opened);
}

ByteSource open_live(LiveInput const& input) {
  return [live = std::make_shared<Live>(input)](char* into, std::size_t most) {
    return live->read_some(into, most);
  };
}

}  // namespace yoke::io
