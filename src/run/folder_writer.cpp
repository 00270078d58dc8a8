#include "folder_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "folder.hpp"
#include "io/frame_store.hpp"
#include "yoke/core/error.hpp"

namespace yoke::run {
namespace {

namespace fs = std::filesystem;

io::Path hidden(io::Path const& folder, char const* name) {
  return folder / fmt::format(".{}{}", name, io::draft_extension);
}

// Unlike exists(), this is also true for a dangling symbolic link.
bool is_taken(io::Path const& path) { return exists(symlink_status(path)); }

io::Path frames_folder(io::Path const& folder) {
  return (folder / io::FrameStore::segment_names()[0]).parent_path();
}

// Lists the drafted files. The summary comes last, since it marks a finished run.
std::vector<std::string> files_in(io::Path const& drafts) {
  std::vector<std::string> names;
  for (auto const& entry : fs::recursive_directory_iterator(drafts)) {
    std::string const name = entry.path().lexically_relative(drafts).string();
    if (entry.is_regular_file() && name != Manifest::file_name &&
        entry.path().extension() != io::draft_extension)
      names.push_back(name);
  }
  std::partition(names.begin(), names.end(),
                 [](auto const& name) { return name != file::summary; });
  return names;
}

// Removes the drafts that a killed run has left. Returns whether there were any.
bool remove_drafts(io::Path const& folder) {
  if (!is_directory(folder)) return false;
  std::vector<io::Path> drafts;
  for (auto const& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == io::draft_extension) drafts.push_back(entry.path());
  }
  for (io::Path const& draft : drafts) remove_all(draft);
  return !drafts.empty();
}

void remove_if_empty(io::Path const& folder) {
  if (is_directory(symlink_status(folder)) && fs::is_empty(folder)) remove(folder);
}

}  // namespace

FolderWriter::FolderWriter(io::Path folder)
    : folder_(std::move(folder)),
      drafts_(hidden(folder_, "next")),
      replaced_(hidden(folder_, "replaced")) {
  if (exists(folder_ / FolderLock::file_name) || exists(drafts_)) lock_.emplace(folder_);
  recorded_ = exists(folder_ / Manifest::file_name);
  manifest_ = Manifest(folder_);
  if (!lock_) return;  // No run has used this folder, so there is nothing to recover.
  if (exists(drafts_ / Manifest::file_name)) apply_journal(false);
  remove_drafts(folder_);
  if (remove_drafts(frames_folder(folder_))) remove_if_empty(frames_folder(folder_));
}

FolderWriter::~FolderWriter() {
  if (!lock_ || !lock_->held()) return;
  std::error_code left_to_the_next_run;
  if (!exists(drafts_ / Manifest::file_name, left_to_the_next_run))
    remove_all(drafts_, left_to_the_next_run);
  remove_all(replaced_, left_to_the_next_run);
}

void FolderWriter::lock() {
  if (lock_) return;
  if (exists(folder_ / FolderLock::file_name))
    throw InputError(folder_.string() + " is in use by another run");
  lock_.emplace(folder_);
}

void FolderWriter::require_lock() const {
  if (lock_->held()) return;
  throw std::runtime_error("another run has taken over " + folder_.string() +
                           " while this one was suspended");
}

bool FolderWriter::holds_run() const {
  return std::any_of(file::all.begin(), file::all.end(),
                     [&](std::string const& name) { return owns(name); });
}

void FolderWriter::accept_edited_deck(io::Path const& input) {
  io::Path const deck = folder_ / file::deck;
  std::error_code missing;
  if (!manifest_.lists(file::deck) || !equivalent(input, deck, missing) || owns(file::deck) ||
      has_comments(deck))
    return;
  manifest_.enter(folder_, file::deck, false);
  recorded_ = false;
}

void FolderWriter::require_writable(std::vector<std::string> const& names) const {
  for (std::string const& name : names) {
    io::Path const path = folder_ / name;
    io::Path const subfolder = folder_ / *io::Path(name).begin();
    if (subfolder != path && is_taken(subfolder) && !is_directory(symlink_status(subfolder))) {
      throw InputError(fmt::format(
          "{} is a file or a link, where this run needs a folder. Move it, or use another --out",
          subfolder.string()));
    }
    if (!is_taken(path) || owns(name)) continue;
    throw InputError(fmt::format(
        "{} {}, and this run would write over it. Move it out of that folder, or use another --out",
        path.string(),
        manifest_.lists(name) ? "has been changed since a run wrote it"
                              : "is not a file that a run of yoke wrote"));
  }
}

io::Path FolderWriter::drafts() const {
  require_lock();
  create_directory(drafts_);
  return drafts_;
}

void FolderWriter::commit(Filter const& stays) {
  write_journal(stays);
  apply_journal(false);
  remove_all(replaced_);
}

void FolderWriter::commit_undoably(Filter const& stays) {
  require_lock();
  create_directory(replaced_);
  manifest_.write(replaced_);
  try {
    write_journal(stays);
  } catch (...) {
    remove_all(replaced_);
    throw;
  }
  apply_journal(true);
}

void FolderWriter::renew(std::string const& name, std::string_view text) {
  try {
    io::write_text(drafts() / name, text);
    write_journal([](std::string const& /*name*/) { return true; });
    Manifest next(drafts_);
    require_lock();
    rename(drafts_ / name, folder_ / name);
    manifest_ = std::move(next);
  } catch (...) {
    std::error_code left_to_the_next_run;
    if (lock_->held()) remove_all(drafts_, left_to_the_next_run);
    throw;
  }
  io::sync(folder_);
  rename(drafts_ / Manifest::file_name, folder_ / Manifest::file_name);
  remove(drafts_);
  recorded_ = true;
}

// The replaced files and their manifest form a journal themselves, so this needs no disk space.
bool FolderWriter::undo() {
  if (!lock_->held() || !exists(replaced_) || exists(drafts_ / Manifest::file_name)) return false;
  remove_all(drafts_);
  rename(replaced_, drafts_);
  apply_journal(false);
  return true;
}

void FolderWriter::write_journal(Filter const& stays) {
  auto const drafted = files_in(drafts());
  bool const finished =
      exists(drafts_ / file::summary) || (owns(file::summary) && stays(file::summary));
  Manifest next;
  for (std::string const& name : manifest_.candidates()) {
    if (stays(name) && (manifest_.lists(name) ? exists(folder_ / name) : owns(name)))
      next.copy_entry(manifest_, name);
  }
  for (std::string const& name : drafted) {
    // A file that is identical to its draft may be overwritten, whoever put it there.
    if (!owns(name) && is_regular_file(symlink_status(folder_ / name)) &&
        io::checksum(folder_ / name) == io::checksum(drafts_ / name)) {
      manifest_.enter(folder_, name, true);
      recorded_ = false;
    }
    io::sync(drafts_ / name);
    next.enter(drafts_, name, finished);
  }
  require_writable(drafted);
  if (!recorded_) manifest_.write(folder_);
  next.write(drafts_);
  io::sync(folder_);
}

// This can be repeated after a kill at any point, since a file that was moved is no longer a draft.
void FolderWriter::apply_journal(bool undoably) {
  require_lock();
  Manifest const next(drafts_);
  auto const drafted = files_in(drafts_);
  require_writable(drafted);
  // An undone extension keeps its checkpoint, and so must keep the frames that it refers to.
  bool const goes_on = next.lists(file::checkpoint) && !exists(drafts_ / file::checkpoint);
  bool removed_frames = false;
  for (std::string const& name : manifest_.candidates()) {
    bool const is_frames = io::Path(name).has_parent_path();
    bool const stays = next.lists(name) ? !exists(drafts_ / name) : goes_on && is_frames;
    if (stays || !owns(name)) continue;
    undoably ? rename(folder_ / name, replaced_ / name) : void(remove(folder_ / name));
    removed_frames = removed_frames || is_frames;
  }
  if (removed_frames) remove_if_empty(frames_folder(folder_));
  for (std::string const& name : drafted) {
    create_directories((folder_ / name).parent_path());
    rename(drafts_ / name, folder_ / name);
  }
  if (is_directory(frames_folder(drafts_)) && is_directory(frames_folder(folder_)))
    io::sync(frames_folder(folder_));
  io::sync(folder_);
  rename(drafts_ / Manifest::file_name, folder_ / Manifest::file_name);
  remove_all(drafts_);
  manifest_ = next;
  recorded_ = true;
}

}  // namespace yoke::run
