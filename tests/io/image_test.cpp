#include "io/image.hpp"

#include "support/files.hpp"

namespace yoke::io {
namespace {

using namespace std::string_literals;
using test::is_refused_with;
using Bytes = std::vector<std::uint8_t>;

Bytes pixels_of(std::string const& file, Tone tone = Tone::grey) {
  test::TemporaryFile const temporary;
  write_text(temporary.path, file);
  return read_image(temporary.path, tone).pixels;
}

auto reading(std::string const& file) {
  return [=] { pixels_of(file); };
}

// Two rows of one pixel, from the bottom up: red, and above it white.
std::string const bmp = "BM\x3e\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\2\0\0\0\1\0\x18\0"s +
                        std::string(24, '\0') + "\0\0\xff\0\xff\xff\xff\0"s;

TEST(Image, GreyIsLumaAndAMaskKeepsTheFaintestPixel) {
  EXPECT_EQ(pixels_of(bmp), (Bytes{255, 76}));
  EXPECT_EQ(pixels_of("P5\n# by hand\n3 1\n255\n\0\1\xc8"s), (Bytes{0, 1, 200}));
  EXPECT_EQ(pixels_of("P6 2 1 255\n\0\0\1\0\0\0"s, Tone::mask), (Bytes{255, 0}));
  std::string const deep = "P5 3 1 65535\n\0\1\0\0\x80\0"s;
  EXPECT_EQ(pixels_of(deep, Tone::mask), (Bytes{255, 0, 255}));
  EXPECT_EQ(pixels_of(deep), (Bytes{0, 0, 128}));
}

TEST(Image, WhiteIsThePgmsMaximumOrTheBitsInUse) {
  EXPECT_EQ(pixels_of("P5 3 1 15\n\0\5\x0f"s), (Bytes{0, 85, 255}));
  EXPECT_EQ(pixels_of("P5 2 1 1000\n\0\xc8\3\xe8"s), (Bytes{51, 255}));
  EXPECT_EQ(pixels_of("P5 2 1 65535\n\1\0\x0f\xff"s), (Bytes{16, 255}));
  EXPECT_EQ(pixels_of("P5 3 1 65535\n\0\0\0\1\x0f\xff"s, Tone::only_black_0), (Bytes{0, 1, 255}));
}

TEST(Image, EveryTruncationIsRefused) {
  auto const jpeg = encode_jpeg({9, 9, Bytes(81, 100)});
  EXPECT_EQ(pixels_of({jpeg.begin(), jpeg.end()}), Bytes(81, 100));
  for (std::string const& file :
       {bmp, "P5 2 2 255\nabcd"s, std::string(jpeg.begin(), jpeg.end())}) {
    for (std::size_t length = 2; length < file.size(); ++length) {
      EXPECT_THAT(reading(file.substr(0, length)), is_refused_with("yoke-test", "truncated"))
          << length;
    }
  }
}

TEST(Image, OtherFilesAndHugeSizesAreRefusedFromTheHeader) {
  EXPECT_THAT(reading(""), is_refused_with("empty"));
  EXPECT_THAT(reading("site,rate\n"), is_refused_with("no PNG"));
  EXPECT_THAT(reading("P5 40000 2 255\n"), is_refused_with("40000 x 2", "32768"));
  EXPECT_THAT(reading("P6 30000 30000 255\n"), is_refused_with("1 GiB"));
  EXPECT_THAT(reading("P5 -4 -4 255\nabcdefghijklmnop"), is_refused_with("damaged"));
}

TEST(Image, AllOfPngSuiteLoads) {
  char const* const data = std::getenv("YOKE_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "YOKE_TEST_DATA is not set";
  Path const suite = Path(data) / "pngsuite";
  auto const files = list_images(suite).images;
  EXPECT_EQ(files.size(), 161U);
  for (Path const& file : files) {
    Image const image = read_image(file, Tone::grey);
    std::string name = file.filename();
    if (name.rfind("basi", 0) != 0) continue;
    name[3] = 'n';  // The same picture, not interlaced.
    EXPECT_EQ(image.pixels, read_image(suite / name, Tone::grey).pixels) << name;
  }
}

}  // namespace
}  // namespace yoke::io
