#pragma once

#include <string>
#include <vector>

#include "descriptor.hpp"
#include "yoke/io/files.hpp"

namespace yoke::io {

// Another program, started with no shell, that answers each line with a line. It has a process
// group of its own, so that Ctrl-C reaches only its owner. All in that group end with the owner.
class Process {
 public:
  // Throws InputError if it cannot be started.
  Process(std::vector<std::string> command, Path const& folder);

  // Closes its input, and kills its group once it has ended, or a second later.
  ~Process();
  Process(Process const&) = delete;
  Process& operator=(Process const&) = delete;

  // Sends the text, which may be empty, and returns the next line. Calls fail() if the program ends
  // or takes longer than `seconds`, and throws Interrupted after a request to stop.
  std::string exchange(std::string_view text, double seconds);

  // Throws Halted, with the complaint and the last of what the program wrote to standard error.
  [[noreturn]] void fail(std::string const& complaint);

 private:
  void start_guard();
  void end_group() const;
  void listen_to_errors();
  bool ends_within(double seconds);
  [[nodiscard]] std::string how_it_ended();

  std::string name_;
  int group_ = -1;  // The id of the guard, which leads it.
  int id_ = -1;
  int status_ = 0;
  bool ended_ = false;
  bool failed_ = false;
  Descriptor lifeline_, input_, output_, errors_;
  std::string unread_, last_words_;
};

}  // namespace yoke::io
