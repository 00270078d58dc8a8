#pragma once

#include "yoke/io/files.hpp"

// Files that a command writes outside a run's folder. A checksum in their last comment tells them
// from the user's files, and from those that the user has edited.
namespace yoke::io {

// How a format writes that comment. The trailer ends every file, and so follows the comment.
struct CommentSyntax {
  std::string_view open, close, trailer = {};
};

constexpr CommentSyntax markup_comment = {"<!-- ", " -->\n"};
// A comment extension with one block of 39 bytes, which is the signature's length.
constexpr CommentSyntax gif_comment = {"\x21\xFE\x27", {"\0", 1}, ";"};

std::string with_signature(std::string_view content, CommentSyntax const& syntax);

// Replaces the file atomically. Throws InputError, with the `remedy`, if that would lose anything:
// that is, unless it is missing, has this very content, or is signed and unedited.
void replace_own_file(Path const& path, std::string_view content, std::string const& remedy);

}  // namespace yoke::io
