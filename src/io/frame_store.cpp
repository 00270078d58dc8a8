#include "frame_store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text.hpp"
#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

constexpr char const* subfolder = "frames";
constexpr char const* dataset = "frames";
constexpr std::size_t most_segments = 100;  // Each adds 50% capacity, so no disk holds that many.

Path segment_name(std::size_t index) { return Path(subfolder) / fmt::format("{:02}.h5", index); }

void remove_segments(Path const& folder, std::size_t first) {
  if (!is_directory(symlink_status(folder / subfolder))) return;
  bool removed = false;
  for (std::size_t i = first; i < most_segments; ++i) {
    Path const path = folder / segment_name(i);
    if (FrameStore::is_segment(path)) removed = remove(path);
  }
  if (removed && is_empty(folder / subfolder)) remove(folder / subfolder);
}

}  // namespace

FrameStore::FrameStore(Path folder, Axis const& values, bool single_precision, std::size_t frames)
    : folder_(std::move(folder)),
      values_(values),
      single_precision_(single_precision),
      frame_bytes_(values.size * (single_precision ? sizeof(float) : sizeof(double))),
      synced_(frames),
      flushed_(frames),
      written_(frames) {
  for (Segment segment = next_segment(); segment.first < frames; segment = next_segment()) {
    Path const path = folder_ / segment_name(segments_.size());
    try {
      segment.offset =
          Hdf5Reader(path).offset_of(dataset, (segment.end - segment.first) * frame_bytes_);
    } catch (std::runtime_error const& error) {
      throw InputError(fmt::format(
          "the checkpoint counts {} frames, but {}. Restore that, or start again with --force",
          frames, error.what()));
    }
    segments_.push_back(segment);
  }
  remove_segments(folder_, segments_.size());
}

std::vector<std::string> FrameStore::segment_names() {
  std::vector<std::string> names(most_segments);
  for (std::size_t i = 0; i < most_segments; ++i) names[i] = segment_name(i).string();
  return names;
}

bool FrameStore::is_segment(Path const& path) {
  try {
    return is_regular_file(path) && Hdf5Reader(path).has_note("first_frame");
  } catch (std::runtime_error const&) {
    return false;
  }
}

// Segments grow geometrically, so that a reader need not keep thousands of files open.
FrameStore::Segment FrameStore::next_segment() const {
  constexpr std::size_t least_bytes = 1 << 20;
  std::size_t const first = segments_.empty() ? 0 : segments_.back().end;
  return {first, first + std::max({std::size_t{1}, least_bytes / frame_bytes_, first / 2}), 0};
}

Array FrameStore::array(std::string const& name, std::size_t frames) const {
  return {name, {{"frame", frames}, values_}};
}

void FrameStore::add_segment() {
  Segment segment = next_segment();
  create_directories(folder_ / subfolder);
  Path const path = folder_ / segment_name(segments_.size());
  if (exists(symlink_status(path)))
    throw Halted(path.string() + " is not this run's, and is in the way of its frames: move it");
  StagedFile const staged(path);  // A half-written segment would look like a user's file.
  Hdf5Writer file(staged.path());
  file.note("format", format);
  file.note("first_frame", static_cast<double>(segment.first));
  Array const room = array(dataset, segment.end - segment.first);
  segment.offset = single_precision_ ? file.reserve<float>(room) : file.reserve<double>(room);
  file.close();
  staged.commit();
  std::lock_guard const lock(mutex_);
  segments_.push_back(segment);
}

void FrameStore::reserve(std::size_t frames, double spare_bytes) {
  if (frames > affordable_) {
    std::unique_lock lock(mutex_);
    std::size_t const written = written_;
    lock.unlock();
    auto const disk = space(folder_);
    double const room = std::max(static_cast<double>(disk.available) - spare_bytes, 0.0);
    auto const fitting = static_cast<std::size_t>(room) / frame_bytes_;
    if (disk.capacity > 0 && written + fitting < frames) {
      throw Halted(fmt::format("the disk is full: {} has {} left, and a frame takes {}",
                               folder_.string(), format_bytes(static_cast<double>(disk.available)),
                               format_bytes(static_cast<double>(frame_bytes_))));
    }
    affordable_ = written + fitting / 8;  // Other programs may be filling the disk too.
  }
  try {
    while (next_segment().first < frames) add_segment();
  } catch (std::runtime_error const& error) {
    throw Halted(error.what());
  }
}

void FrameStore::append(void const* bytes, std::size_t frames) {
  std::string_view rest(static_cast<char const*>(bytes), frames * frame_bytes_);
  for (std::unique_lock lock(mutex_); !rest.empty();) {
    std::size_t index = 0;
    while (segments_.at(index).end <= written_) ++index;
    Segment const segment = segments_[index];
    std::string_view const part = rest.substr(0, (segment.end - written_) * frame_bytes_);
    lock.unlock();
    write_within(folder_ / segment_name(index),
                 segment.offset + (written_ - segment.first) * frame_bytes_, part);
    lock.lock();
    written_ += part.size() / frame_bytes_;
    rest.remove_prefix(part.size());
  }
  flush_in_background();
}

// A drive's own cache, or a virtual machine's host, can hold gigabytes until it is asked to flush.
// If only sync() flushed, the solver would wait for all of that at once.
void FrameStore::flush_in_background() {
  constexpr std::size_t least_bytes = 64 << 20;
  if ((written_ - flushed_) * frame_bytes_ < least_bytes) return;
  if (!flush_.valid() || flush_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    start_flush();
}

void FrameStore::start_flush() {
  if (flush_.valid()) flush_.get();
  std::vector<Path> paths;
  std::lock_guard const lock(mutex_);
  for (std::size_t i = 0; i < segments_.size() && segments_[i].first < written_; ++i) {
    if (segments_[i].end > flushed_) paths.push_back(folder_ / segment_name(i));
  }
  flush_ = std::async(std::launch::async, [paths = std::move(paths)] {
    for (Path const& path : paths) io::sync(path);
  });
  flushed_ = written_;
}

void FrameStore::sync() {
  if (synced_ == written_) return;
  start_flush();
  flush_.get();
  io::sync(folder_ / subfolder);
  io::sync(folder_);
  synced_ = written_;
}

void FrameStore::publish(Hdf5Writer& file, std::string const& name) {
  while (!segments_.empty() && segments_.back().first >= written_) segments_.pop_back();
  remove_segments(folder_, segments_.size());
  std::vector<Source> sources;
  for (Segment const& segment : segments_) {
    sources.push_back({segment_name(sources.size()), dataset, segment.end - segment.first});
  }
  Array const whole = array(name, written_);
  single_precision_ ? file.join<float>(whole, sources) : file.join<double>(whole, sources);
}

}  // namespace yoke::io
