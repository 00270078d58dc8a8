#pragma once

#include <stdexcept>
#include <string>

namespace yoke {

// A deck or a file is at fault. The program exits with status 2, and with 1 after any other error.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A setting that was made in C++ is not allowed. The message is the one that a deck would get for
// the same key, without the file and line.
class SettingError : public std::invalid_argument {
 public:
  SettingError(std::string const& name, std::string const& needed, std::string const& value = {})
      : std::invalid_argument(name + (value.empty() ? "" : " is " + value + "; it") + " must be " +
                              needed),
        key(name),
        allowed(needed) {}

  std::string key, allowed;
};

// The run has failed, but before it changed any lasting state, so it can still be saved.
class Halted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Work was abandoned after a request to stop. The thrower must have changed no lasting state.
class Interrupted : public std::runtime_error {
 public:
  explicit Interrupted(int number = 0) : std::runtime_error("interrupted"), signal(number) {}

  int signal;  // What StopToken::request() was given, or SIGALRM for the walltime.
};

}  // namespace yoke
