#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace yoke::io {

using Path = std::filesystem::path;

// Reads a file, which may be gzipped. Throws InputError on failure, or past `limit` bytes of text.
std::string read_text(Path const& path, std::size_t limit);

// Writes a text to a stream, so that a long one need not be held in memory.
using TextSource = std::function<void(std::ostream&)>;

// These overwrite or append to a file. They throw std::system_error on failure.
void write_text(Path const& path, TextSource const& source);
void write_text(Path const& path, std::string_view text);
void append_text(Path const& path, std::string_view text);

// Overwrites part of an existing file, and starts writeback if it is large. Throws like the above.
void write_within(Path const& path, std::size_t offset, std::string_view bytes);

// Flushes a file, or a folder's entries, to the disk (fsync). Throws std::system_error on failure.
void sync(Path const& path);

// Returns a 64-bit hash, in hexadecimal, of the file from `offset` on. Read errors are ignored.
std::string checksum(Path const& path, std::size_t offset = 0);

// The extension of drafts (hidden temporary files), chosen not to collide with a user's files.
constexpr std::string_view draft_extension = ".yoke-draft";

// Returns random hexadecimal digits, for a file name that is unique across processes and machines.
std::string unique_token();

// Replaces a file atomically: write a draft beside the target, and then commit() it. Until then the
// target is untouched, and the destructor removes the draft.
class StagedFile {
 public:
  explicit StagedFile(Path target);
  ~StagedFile();
  StagedFile(StagedFile const&) = delete;
  StagedFile& operator=(StagedFile const&) = delete;

  // Returns the path of the draft, which the caller writes.
  [[nodiscard]] Path const& path() const { return draft_; }

  // Syncs the draft and renames it to the target. Throws std::system_error on failure.
  void commit() const;

 private:
  Path target_;
  Path draft_;
};

// Writes a file atomically, through a StagedFile. Throws std::system_error on failure.
void replace_text(Path const& path, std::string_view text);

}  // namespace yoke::io
