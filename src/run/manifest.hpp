#pragma once

#include <map>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"

namespace yoke::run {

// Which of a folder's files a run has written. A file counts only while its checksum matches. Some
// change as the work goes on: a checkpoint and frames say themselves what they are, and a history
// that still grows is known by its header.
class Manifest {
 public:
  static constexpr char const* file_name = ".yoke-manifest";
  static constexpr int format = 1;

  Manifest() = default;

  // The folder's own or, where it has none, what its summary and its checkpoint vouch for.
  explicit Manifest(io::Path const& folder);

  [[nodiscard]] bool lists(std::string const& name) const { return checksums_.count(name) > 0; }

  // Whether the file is there, and is a run's.
  [[nodiscard]] bool owns(io::Path const& folder, std::string const& name) const;

  // All that it may own. The summary comes first, so that a folder that is half cleared in this
  // order does not pass for a finished run.
  [[nodiscard]] std::vector<std::string> candidates() const;

  // Enters a file as it now is. The history of a run that has not `finished` still grows.
  void enter(io::Path const& folder, std::string const& name, bool finished);
  void copy_entry(Manifest const& other, std::string const& name);

  void write(io::Path const& folder) const;

 private:
  void read(io::Path const& path);
  void infer(io::Path const& folder);

  std::map<std::string, std::string> checksums_;
};

// A resolved deck has none, so they are the user's work.
bool has_comments(io::Path const& deck);

}  // namespace yoke::run
