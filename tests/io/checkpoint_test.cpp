#include "io/checkpoint.hpp"

#include "support/files.hpp"

namespace yoke::io {
namespace {

using test::is_refused_with;

class Checkpoint : public testing::Test {
 protected:
  Checkpoint() {
    write_checkpoint(file.path, [](Hdf5Writer& writer) {
      writer.note("deck", "größe = 1");
      writer.write({"values", {{"row", 2}, {"column", 2}}}, std::vector<float>{1, 2, 3, 0.1F});
    });
    bytes = read_text(file.path, 1 << 20);
  }

  [[nodiscard]] auto verifying(std::string const& content) const {
    write_text(file.path, content);
    return [this] { verify_checkpoint(file.path); };
  }

  test::TemporaryFile file;
  std::string bytes;
};

TEST_F(Checkpoint, ReadsBack) {
  verify_checkpoint(file.path);
  Hdf5Reader const reader(file.path);
  EXPECT_EQ(reader.text("deck"), "größe = 1");
  EXPECT_EQ(reader.number("format"), checkpoint_format);
  EXPECT_THAT(reader.read_row("values", 1), testing::ElementsAre(3, 0.1F));
}

TEST_F(Checkpoint, AFlippedBitOrALostEndIsFound) {
  for (std::size_t at = 0; at < bytes.size(); at += 97) {
    std::string damaged = bytes;
    damaged[at] ^= 4;
    EXPECT_THAT(verifying(damaged), is_refused_with("damaged")) << at;
    EXPECT_THAT(verifying(bytes.substr(0, at)), is_refused_with("damaged")) << at;
  }
}

TEST_F(Checkpoint, TheFirstFormatIsStillRead) {
  bytes[bytes.find("format ") + 7] = '1';
  EXPECT_NO_THROW(verifying(bytes)());
}

TEST_F(Checkpoint, ALaterFormatIsNamed) {
  bytes[bytes.find("format ") + 7] = '9';
  EXPECT_THAT(verifying(bytes), is_refused_with("format 9", "newer"));
}

TEST_F(Checkpoint, AFailedWriteLeavesTheOldOne) {
  auto const fail = [](Hdf5Writer&) { throw std::length_error("no room"); };
  EXPECT_THROW(write_checkpoint(file.path, fail), std::length_error);
  EXPECT_EQ(read_text(file.path, 1 << 20), bytes);
  EXPECT_FALSE(std::filesystem::exists(file.path.string() + ".part"));
}

}  // namespace
}  // namespace yoke::io
