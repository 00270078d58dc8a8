#pragma once

#include <fmt/compile.h>

#include <ostream>

namespace yoke::io {

// Formats the rows of a long table into a stream, in pieces large enough to be quick.
class RowWriter {
 public:
  explicit RowWriter(std::ostream& file) : file_(file) {}
  ~RowWriter() { flush(); }
  RowWriter(RowWriter const&) = delete;
  RowWriter& operator=(RowWriter const&) = delete;

  // `format` comes from FMT_COMPILE.
  template <class Format, class... Values>
  void add(Format const& format, Values const&... values) {
    fmt::format_to(fmt::appender(text_), format, values...);
    if (text_.size() >= 1U << 16U) flush();
  }

 private:
  void flush() {
    file_.write(text_.data(), static_cast<std::streamsize>(text_.size()));
    text_.clear();
  }

  std::ostream& file_;
  fmt::memory_buffer text_;
};

}  // namespace yoke::io
