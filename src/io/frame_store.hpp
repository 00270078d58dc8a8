#pragma once

#include <future>
#include <mutex>
#include <vector>

#include "yoke/io/hdf5.hpp"

namespace yoke::io {

// Stores frames of equal size in a subfolder of HDF5 files, the segments. Each is preallocated and
// its metadata never change afterwards, so a crash while frames are written cannot corrupt it.
class FrameStore {
 public:
  static constexpr int format = 1;

  // Keeps the first `frames` that the run's folder holds. Throws InputError if those are not there.
  FrameStore(Path folder, Axis const& values, bool single_precision, std::size_t frames);

  // Returns every path that a segment may get, relative to the run's folder.
  static std::vector<std::string> segment_names();

  // Returns whether a FrameStore made this file. It never overwrites or removes any other.
  static bool is_segment(Path const& path);

  // Makes room for `frames` in all. Throws Halted if that would leave under `spare_bytes` free.
  void reserve(std::size_t frames, double spare_bytes);

  // Adds frames that have been reserved. It calls no HDF5, and may run concurrently with reserve().
  void append(void const* bytes, std::size_t frames);

  // Returns once all appended frames are on the disk.
  void sync();

  // Adds a virtual dataset of all frames to a file in the run's folder; removes unused segments.
  void publish(Hdf5Writer& file, std::string const& name);

 private:
  struct Segment {
    std::size_t first, end;  // It holds the frames [first, end).
    std::size_t offset;      // The byte offset of its first frame in its file.
  };

  [[nodiscard]] Segment next_segment() const;
  [[nodiscard]] Array array(std::string const& name, std::size_t frames) const;
  void add_segment();
  void flush_in_background();
  void start_flush();

  Path folder_;
  Axis values_;
  bool single_precision_;
  std::size_t frame_bytes_;
  std::size_t affordable_ = 0;  // The frame count up to which free space is not checked again.
  std::size_t synced_;
  std::size_t flushed_;             // Frames that are on the disk once `flush_` has ended.
  std::shared_future<void> flush_;  // Shared, so that a failure is thrown every time.

  std::mutex mutex_;  // Guards the members below.
  std::vector<Segment> segments_;
  std::size_t written_;
};

}  // namespace yoke::io
