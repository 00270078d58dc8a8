#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace yoke::io {

// Reads UTF-8 text as lines of words separated by spaces, tabs, commas or semicolons. It takes any
// line ends, and skips blank lines and "%" or "#" comments. Errors name the origin and the line.
class WordReader {
 public:
  WordReader(std::string_view text, std::string origin);

  // Moves to the next line that has a word, if there is one.
  bool next_line();

  // The line's next word, or an empty one at its end.
  std::string_view word();

  [[nodiscard]] std::string_view rest_of_line() const { return line_; }
  [[nodiscard]] std::size_t bytes_left() const { return text_.size(); }

  // These parse the next word. `what` names it in an error message.
  double finite_number(char const* what, double largest);
  std::int64_t whole_number(char const* what, std::int64_t low, std::int64_t high);

  [[noreturn]] void refuse(std::string const& complaint) const;

 private:
  std::string_view required_word(char const* what);
  void skip_separators();

  std::string_view text_, line_;
  std::string origin_;
  std::size_t number_ = 0;
};

}  // namespace yoke::io
