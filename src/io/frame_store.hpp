#pragma once

#include <future>
#include <mutex>
#include <vector>

#include "yoke/io/hdf5.hpp"

namespace yoke::io {

// Equal frames in the HDF5 files of a subfolder. Each segment is made whole, with room for its
// frames, before those are written into it. Its structure never changes, so no crash can harm it.
class FrameStore {
 public:
  static constexpr int format = 1;

  // Keeps the first `frames` that the run's folder holds. Throws InputError if those are not there.
  FrameStore(Path folder, Axis const& values, bool single_precision, std::size_t frames);

  // Every name that a segment may get, from the run's folder.
  static std::vector<std::string> segment_names();

  // Whether a store made this file. It writes over and removes no other.
  static bool is_segment(Path const& path);

  [[nodiscard]] std::size_t frame_bytes() const { return frame_bytes_; }

  // Makes room for so many in all. Throws Halted if that would leave the disk under `spare_bytes`.
  void reserve(std::size_t frames, double spare_bytes);

  // Adds frames for which there is room. It calls no HDF5, and may run beside reserve().
  void append(void const* bytes, std::size_t frames);

  // Returns when all so far are on the disk.
  void sync();

  // Gives a file in the run's folder a virtual dataset of them all, and frees unused segments.
  void publish(Hdf5Writer& file, std::string const& name);

 private:
  struct Segment {
    std::size_t first, end;  // Frames.
    std::size_t offset;      // Of the first, in the file.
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
  std::size_t affordable_ = 0;  // Frames in all, before the free space needs another look.
  std::size_t synced_;
  std::size_t flushed_;             // Frames that are on the disk once `flush_` has ended.
  std::shared_future<void> flush_;  // Shared, so that a failure is thrown every time.

  std::mutex mutex_;  // Over the rest.
  std::vector<Segment> segments_;
  std::size_t written_;
};

}  // namespace yoke::io
