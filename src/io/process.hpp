#pragma once

#include <string>
#include <vector>

#include "descriptor.hpp"
#include "yoke/io/files.hpp"

namespace yoke::io {

// A child process, started without a shell, that answers each line with a line. It has a process
// group of its own, so that Ctrl-C reaches only the parent. The whole group ends with the parent.
class Process {
 public:
  // Throws InputError if it cannot be started.
  Process(std::vector<std::string> command, Path const& folder);

  // Closes its input, and kills its group once it has ended, or a second later.
  ~Process();

  // Sends the text, which may be empty, and returns the next line. Calls fail() if the program ends
  // or takes longer than `seconds`, and throws Interrupted after a request to stop.
  std::string exchange(std::string_view text, double seconds);

  // Throws Halted, with the message and the tail of what the program wrote to standard error.
  [[noreturn]] void fail(std::string const& complaint);

 private:
  void start_watchdog();
  void end_group() const;
  void read_errors();
  bool ends_within(double seconds);
  [[nodiscard]] std::string how_it_ended();

  std::string name_;
  int group_ = -1;  // The process group's id, which is the watchdog's process id.
  int id_ = -1;
  int status_ = 0;
  bool ended_ = false;
  bool failed_ = false;
  Descriptor lifeline_, input_, output_, errors_;
  std::string unread_, error_tail_;
};

}  // namespace yoke::io
