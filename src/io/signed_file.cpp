#include "signed_file.hpp"

#include <fmt/format.h>

#include "yoke/core/digest.hpp"
#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

bool is_signed(std::string const& text, CommentSyntax const& syntax) {
  std::string const content = text.substr(0, text.rfind(fmt::format("{}made by", syntax.open)));
  return text == with_signature(content + std::string(syntax.trailer), syntax);
}

bool may_replace(Path const& path, std::string_view content) {
  constexpr std::size_t most_bytes = 1 << 30;
  if (!exists(symlink_status(path))) return true;
  if (!is_regular_file(path) || file_size(path) > most_bytes) return false;
  std::string const text = read_text(path, most_bytes);
  return text == content || is_signed(text, markup_comment) || is_signed(text, gif_comment);
}

}  // namespace

std::string with_signature(std::string_view content, CommentSyntax const& syntax) {
  content.remove_suffix(syntax.trailer.size());
  Digest digest;
  digest.add(content.data(), content.size());
  return fmt::format("{}{}made by yoke, checksum {}{}{}", content, syntax.open, digest.hex(),
                     syntax.close, syntax.trailer);
}

void replace_own_file(Path const& path, std::string_view content, std::string const& remedy) {
  if (!may_replace(path, content)) {
    throw InputError(fmt::format(
        "{} is there already, and may be your own work, so yoke does not write over it. {}",
        path.string(), remedy));
  }
  replace_text(path, content);
}

}  // namespace yoke::io
