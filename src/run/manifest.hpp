#pragma once

#include <map>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"

namespace yoke::run {

// Records which of a folder's files a run has written. A file counts only while its checksum
// matches, but some change during the run: checkpoints and frame segments are recognised by their
// contents, and a history that still grows by its header line.
class Manifest {
 public:
  static constexpr char const* file_name = ".yoke-manifest";
  static constexpr int format = 1;

  Manifest() = default;

  // Reads the folder's manifest or, if it has none, infers one from its summary and checkpoint.
  explicit Manifest(io::Path const& folder);

  [[nodiscard]] bool lists(std::string const& name) const { return checksums_.count(name) > 0; }

  // Returns whether the file exists, was written by a run, and has not been edited since.
  [[nodiscard]] bool owns(io::Path const& folder, std::string const& name) const;

  // Lists every name that a run may own. The summary comes first, so that a folder that is half
  // cleared in this order does not pass for a finished run.
  [[nodiscard]] std::vector<std::string> candidates() const;

  // Records a file's current checksum. The history of a run that has not `finished` still grows.
  void enter(io::Path const& folder, std::string const& name, bool finished);
  void copy_entry(Manifest const& other, std::string const& name);

  void write(io::Path const& folder) const;

 private:
  void read(io::Path const& path);
  void infer(io::Path const& folder);

  std::map<std::string, std::string> checksums_;
};

// A resolved deck is written without comments, so any comment is the user's and must not be lost.
bool has_comments(io::Path const& deck);

}  // namespace yoke::run
