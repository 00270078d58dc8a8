#include "process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "text.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/stop.hpp"

namespace yoke::io {
namespace {

constexpr std::size_t longest_line = 64 << 20;
constexpr std::size_t max_error_tail = 2000;  // Bytes.

// Makes a pipe whose end in this process is non-blocking.
void make_pipe(Descriptor& ours, Descriptor& theirs, bool we_write) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  ours.reset(ends[we_write ? 1 : 0]);
  theirs.reset(ends[we_write ? 0 : 1]);
  fcntl(ours.get(), F_SETFL, O_NONBLOCK);
}

// Appends what is available to `text`. Returns false at the end of the stream.
bool read_some(Descriptor const& from, std::string& text) {
  std::array<char, 1 << 16> buffer;
  ssize_t const count = read(from.get(), buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), count);
  return count != 0;
}

// A write to a program that has died fails with EPIPE. The SIGPIPE that comes with it is taken
// here, so that the process's own handling of that signal need not change.
ssize_t write_some(Descriptor const& to, std::string_view text) {
  sigset_t pipe_signal;
  sigset_t before;
  sigemptyset(&pipe_signal);
  sigaddset(&pipe_signal, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &pipe_signal, &before);
  ssize_t const sent = write(to.get(), text.data(), text.size());
  int const error = errno;
  timespec const no_wait = {};
  if (sent != static_cast<ssize_t>(text.size())) sigtimedwait(&pipe_signal, nullptr, &no_wait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = error;
  return sent;
}

// Starts a command in the process group `group`, or in a new one for 0. Returns 0 or an errno.
int spawn(int& id, std::vector<std::string> command, posix_spawn_file_actions_t& actions,
          int group) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  int const error = posix_spawnp(&id, words[0], &actions, &attributes, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

}  // namespace

Process::Process(std::vector<std::string> command, Path const& folder)
    : name_(excerpt(command.at(0))) {
  std::array<Descriptor, 3> theirs;
  make_pipe(input_, theirs[0], true);
  make_pipe(output_, theirs[1], false);
  make_pipe(errors_, theirs[2], false);
  start_watchdog();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, theirs.at(i).get(), i);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  if (int const error = spawn(id_, std::move(command), actions, group_); error != 0) {
    end_group();
    throw InputError(fmt::format(
        "cannot start {} in {}: {}. There is no shell: give each argument as an item of the list",
        name_, folder.string(), std::strerror(error)));
  }
}

// If this process is killed, no destructor runs. The watchdog, a shell in the child's process
// group, then sees its pipe close and kills the group.
void Process::start_watchdog() {
  Descriptor theirs;
  make_pipe(lifeline_, theirs, true);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
  for (int const output : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0);
  char const* const script = "trap '' HUP INT TERM; read line; sleep 1; kill -s KILL 0";
  if (int const error = spawn(group_, {"/bin/sh", "-c", script}, actions, 0); error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start /bin/sh");
}

void Process::end_group() const {
  kill(-group_, SIGKILL);
  waitpid(group_, nullptr, 0);
}

Process::~Process() {
  input_.reset();
  output_.reset();
  if (!ends_within(failed_ ? 0 : 1)) {
    // The child may have moved to a process group of its own.
    kill(-id_, SIGKILL);
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  end_group();
}

std::string Process::exchange(std::string_view text, double seconds) {
  Stopwatch const clock;
  for (std::size_t searched = 0;;) {
    if (!text.empty()) {
      ssize_t const sent = write_some(input_, text);
      if (sent < 0 && errno == EPIPE) fail(how_it_ended());
      text.remove_prefix(std::max<ssize_t>(sent, 0));
    }
    if (std::size_t const end = unread_.find('\n', searched); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      if (!text.empty()) fail("answered before it had read the request: " + excerpt(line));
      unread_.erase(0, end + 1);
      return line;
    }
    searched = unread_.size();
    if (searched > longest_line)
      fail(fmt::format("wrote a line of over {}", format_bytes(longest_line)));
    throw_if_stopped();
    if (clock.seconds() > seconds)
      fail(fmt::format("gave no answer within {} s (does it flush its output?)", seconds));

    std::array<pollfd, 3> watched = {
        {{output_.get(), POLLIN, 0},
         {errors_.get(), POLLIN, 0},
         {input_.get(), static_cast<short>(text.empty() ? 0 : POLLOUT), 0}}};
    constexpr int slice_ms = 50;
    poll(watched.data(), watched.size(), slice_ms);
    if (watched[1].revents != 0) read_errors();
    if (watched[0].revents != 0) {
      if (!read_some(output_, unread_)) fail(how_it_ended());
    } else if ((watched[2].revents & POLLERR) != 0 || ends_within(0)) {
      // Its children may hold its output open. An answer may still have come just now.
      if (poll(watched.data(), 1, slice_ms) == 0) fail(how_it_ended());
    }
  }
}

void Process::read_errors() {
  if (errors_.get() >= 0 && !read_some(errors_, error_tail_)) errors_.reset();
  error_tail_.erase(0, error_tail_.size() - std::min(error_tail_.size(), max_error_tail));
}

bool Process::ends_within(double seconds) {
  for (Stopwatch const clock; !ended_; poll(nullptr, 0, 1)) {
    ended_ = waitpid(id_, &status_, WNOHANG) != 0;
    read_errors();
    if (ended_ || clock.seconds() >= seconds) break;
  }
  return ended_;
}

std::string Process::how_it_ended() {
  if (!ends_within(0.3)) return "closed its input or output";
  return WIFSIGNALED(status_) ? fmt::format("was killed by signal {}", WTERMSIG(status_))
                              : fmt::format("ended with status {}", WEXITSTATUS(status_));
}

void Process::fail(std::string const& complaint) {
  failed_ = true;
  read_errors();
  std::string words(trim(error_tail_));
  std::replace_if(
      words.begin(), words.end(), [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; },
      '?');
  throw Halted(fmt::format("the program {} {}{}", name_, complaint,
                           words.empty() ? "" : ". Its last words:\n" + words + "\n"));
}

}  // namespace yoke::io
