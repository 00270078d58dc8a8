#include "io/frame_store.hpp"

#include "support/files.hpp"

namespace yoke::io {
namespace {

// Otherwise a second try at a checkpoint could count frames that never reached the disk.
TEST(FrameStore, ASyncThatFailedKeepsFailing) {
  test::TemporaryFile const folder;
  std::filesystem::remove(folder.path);
  create_directory(folder.path);
  std::vector<double> const frame(8, 1.0);
  FrameStore store(folder.path, {"row", frame.size()}, false, 0);
  store.reserve(2, 0);
  store.append(frame.data(), 1);
  store.sync();

  store.append(frame.data(), 1);
  std::filesystem::remove(folder.path / "frames/00.h5");
  EXPECT_THROW(store.sync(), std::runtime_error);
  EXPECT_THROW(store.sync(), std::runtime_error);
  remove_all(folder.path);
}

}  // namespace
}  // namespace yoke::io
