#pragma once

#include <functional>
#include <optional>

#include "folder_lock.hpp"
#include "manifest.hpp"

namespace yoke::run {

// Updates a run's folder in transactions, and touches only files that a run has written.
//
// Files are drafted in a hidden subfolder, and commit() swaps them in. The draft of the next
// manifest is its journal: once that is there, the next process finishes a commit that was killed.
// Old files are removed before new ones move in, so the folder never mixes two runs.
class FolderWriter {
 public:
  using Filter = std::function<bool(std::string const& name)>;

  // Recovers from a killed run, and leaves any other folder as it is. Throws InputError if in use.
  explicit FolderWriter(io::Path folder);
  ~FolderWriter();

  [[nodiscard]] bool owns(std::string const& name) const { return manifest_.owns(folder_, name); }
  [[nodiscard]] bool holds_run() const;

  // If `input` is the folder's own deck.toml with edited values, allows overwriting it, since the
  // edits pass into the next resolved deck.
  void accept_edited_deck(io::Path const& input);

  // Throws InputError if a file of the user's has one of the names.
  void require_writable(std::vector<std::string> const& names) const;

  // Creates and locks the folder. Call it before any of the functions below.
  void lock();

  // Throws if another run has taken the folder since. Call it before writing there.
  void require_lock() const;

  // Returns the subfolder in which to write the files of the next commit.
  [[nodiscard]] io::Path drafts() const;

  // Moves the drafts into the folder, and removes the run's other files unless stays(name) is true.
  void commit(Filter const& stays);

  // Does the same, but undo() can restore what it removes or replaces, until the next commit.
  void commit_undoably(Filter const& stays);

  // Replaces one file and leaves all else alone, so other threads may go on writing frames, and an
  // undo() stays possible. A reader always finds the old text or the new.
  void renew(std::string const& name, std::string_view text);

  // Returns whether there was an undoable commit to undo.
  bool undo();

 private:
  void write_journal(Filter const& stays);
  void apply_journal(bool undoably);

  io::Path folder_, drafts_, replaced_;
  std::optional<FolderLock> lock_;
  Manifest manifest_;
  bool recorded_ = false;  // Whether the manifest on disk matches `manifest_`.
};

}  // namespace yoke::run
