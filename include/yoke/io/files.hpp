#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace yoke::io {

using Path = std::filesystem::path;

// Unpacks gzip. Throws InputError if the file cannot be read or gives more than `limit` bytes.
std::string read_text(Path const& path, std::size_t limit);

// Makes a text that may be too long to hold.
using TextSource = std::function<void(std::ostream&)>;

// These throw with the system's reason.
void write_text(Path const& path, TextSource const& source);
void write_text(Path const& path, std::string_view text);
void append_text(Path const& path, std::string_view text);

// Overwrites part of a file, and sends it on its way to the disk.
void write_within(Path const& path, std::size_t offset, std::string_view bytes);

// Returns when the file, or a folder's list of files, is on the disk.
void sync(Path const& path);

// A 64-bit hash of the file from an offset on, in hexadecimal.
std::string checksum(Path const& path, std::size_t offset = 0);

// Drafts are hidden, and their names end so. No file of a user's is likely to.
constexpr std::string_view draft_extension = ".yoke-draft";

// Random hexadecimal digits, for a name that no process on any machine will choose too.
std::string unique_token();

// A file written beside its place, under a name of its own. Until commit(), whatever is in that
// place stays whole.
class StagedFile {
 public:
  explicit StagedFile(Path target);
  ~StagedFile();
  StagedFile(StagedFile const&) = delete;
  StagedFile& operator=(StagedFile const&) = delete;

  // Where to write.
  [[nodiscard]] Path const& path() const { return draft_; }

  // Syncs and renames.
  void commit() const;

 private:
  Path target_;
  Path draft_;
};

void replace_text(Path const& path, std::string_view text);

}  // namespace yoke::io
