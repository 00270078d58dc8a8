#include "lines.hpp"

#include <algorithm>
#include <utility>

namespace yoke::io {

std::optional<std::string_view> LineReader::next() {
  char* const bytes = buffer_.data();
  auto const take = [&](std::size_t end, std::size_t next) {
    std::string_view const line(bytes + start_, end - start_);
    start_ = searched_ = next;
    ++number_;
    return line;
  };
  for (;;) {
    std::size_t const stop = std::find_if(bytes + searched_, bytes + end_,
                                          [](char c) { return c == '\n' || c == '\r'; }) -
                             bytes;
    if (stop < end_) {
      bool const second_half = after_return_ && stop == start_ && bytes[stop] == '\n';
      after_return_ = bytes[stop] == '\r';
      if (!std::exchange(in_long_line_, false) && !second_half) return take(stop, stop + 1);
      start_ = searched_ = stop + 1;
      continue;
    }
    if (in_long_line_) start_ = end_;
    if (end_ - start_ > longest) {
      in_long_line_ = true;
      return take(end_, end_);
    }
    if (start_ > 0) std::copy(bytes + start_, bytes + end_, bytes);
    searched_ = end_ -= std::exchange(start_, 0);
    std::size_t const count = source_(bytes + end_, buffer_.size() - end_);
    if (count == 0) return end_ == 0 ? std::nullopt : std::optional(take(end_, end_));
    end_ += count;
  }
}

}  // namespace yoke::io
