#pragma once

#include <stdexcept>

namespace yoke {

// The user's input is at fault: exit status 2. Any other exception is a failed run: status 1.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The run has failed, before it changed any lasting state: it can still be saved.
class Halted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Work was abandoned after a request to stop. Whoever throws this has changed no lasting state.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace yoke
