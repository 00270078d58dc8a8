#pragma once

#include <unistd.h>

namespace yoke::io {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() { reset(); }
  Descriptor(Descriptor const&) = delete;
  Descriptor& operator=(Descriptor const&) = delete;

  void reset(int number = -1) {
    if (number_ >= 0) close(number_);
    number_ = number;
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

}  // namespace yoke::io
