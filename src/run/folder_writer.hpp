#pragma once

#include <functional>
#include <optional>

#include "folder_lock.hpp"
#include "manifest.hpp"

namespace yoke::run {

// Changes a run's folder, and no file there that a run has not written.
//
// Files are drafted in a hidden subfolder, and commit() swaps them in. The draft of the next
// manifest is its journal: once that is there, the next process finishes a commit that was killed.
// Old files go before new ones come, so the folder never holds parts of two runs.
class FolderWriter {
 public:
  using Filter = std::function<bool(std::string const& name)>;

  // Writes nothing to a folder where no run has been. Throws InputError if one is still there.
  explicit FolderWriter(io::Path folder);
  ~FolderWriter();
  FolderWriter(FolderWriter const&) = delete;
  FolderWriter& operator=(FolderWriter const&) = delete;

  [[nodiscard]] bool owns(std::string const& name) const { return manifest_.owns(folder_, name); }
  [[nodiscard]] bool holds_run() const;

  // If the run's input is the folder's resolved deck, edits of its values may be written over:
  // they pass into the next one.
  void accept_edited_deck(io::Path const& input);

  // Throws InputError if a file of the user's has one of the names.
  void require_writable(std::vector<std::string> const& names) const;

  // Makes the folder and takes it. This comes before the rest.
  void lock();

  // Throws if another run has taken the folder since. Call it before writing there.
  void require_lock() const;

  // Where to write the files of the next commit.
  [[nodiscard]] io::Path drafts() const;

  // Moves the drafts in. Of the run's other files, only those that `stay` do.
  void commit(Filter const& stays);

  // The same, but what it removes or replaces can be brought back until the next commit.
  void commit_undoably(Filter const& stays);

  // Returns whether there was such a commit to undo.
  bool undo();

 private:
  void open();
  void write_journal(Filter const& stays);
  void apply_journal(bool undoably);

  io::Path folder_, drafts_, replaced_;
  std::optional<FolderLock> lock_;
  Manifest manifest_;
  bool recorded_ = false;  // The folder's manifest is the one above.
};

}  // namespace yoke::run
