#include "workloads/hough/ink.hpp"

#include <gtest/gtest.h>

#include "support/files.hpp"

namespace yoke::hough {
namespace {

TEST(HoughInk, TheRingingOfJpegDoesNotVote) {
  io::Image drawing{200, 150, {}};
  for (int i = 0; i < 200 * 150; ++i)
    drawing.pixels.push_back(i % 200 == 3 * (i / 200) / 4 + 20 || i / 200 == 77 ? 255 : 0);
  for (int const paper : {0, 255}) {
    io::Image page = drawing;
    for (std::uint8_t& pixel : page.pixels) pixel ^= paper;
    auto const jpeg = io::encode_jpeg(page);
    test::TemporaryFile const file;
    io::write_text(file.path, std::string(jpeg.begin(), jpeg.end()));
    io::Image const read = io::read_image(file.path, io::Tone::only_black_0);
    EXPECT_NE(read.pixels, page.pixels);
    EXPECT_FALSE(is_edge_map(read));
    EXPECT_EQ(find_ink(read, Ink::automatic).pixels, drawing.pixels);
  }
}

}  // namespace
}  // namespace yoke::hough
