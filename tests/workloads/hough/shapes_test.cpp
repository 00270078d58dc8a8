#include <gtest/gtest.h>

#include "scenes.hpp"

namespace yoke::hough {
namespace {

std::vector<std::uint8_t> canny_of(io::Image const& grey, double low, double high) {
  DeviceMatrix<std::uint8_t> const edges(labelled(Exec(), "yoke::test::edges"), grey.height,
                                         grey.width);
  canny(Exec(), on_device(grey), edges, low, high);
  return to_host(Exec(), edges);
}

TEST(HoughCanny, AStepGivesOnePixelOnItsNearSide) {
  auto const step = drawn(20, 9, [](int x, int) { return x < 8 ? 10 : 60; });
  EXPECT_EQ(canny_of(step, 100, 199),
            drawn(20, 9, [](int x, int) { return x == 7 ? 255 : 0; }).pixels);
  EXPECT_EQ(canny_of(step, 100, 200), drawn(20, 9, [](int, int) { return 0; }).pixels);
}

// Without hysteresis, each threshold alone gives the ridges above it.
TEST(HoughCanny, WeakRidgesStayExactlyWhereTheyLeadToAStrongOne) {
  // Faint tiles whose ridges branch more than a thread's stack holds, and a few bright specks.
  auto const grey = drawn(500, 400, [](int x, int y) {
    return (y * 500 + x) % 9973 == 0 ? 255 : (x / 4 + y / 4 * 2) % 5 * 5;
  });
  auto const weak = canny_of(grey, 10, 10);
  auto expected = canny_of(grey, 300, 300);
  std::vector<int> open;
  for (int i = 0; i < 500 * 400; ++i) {
    if (expected[i] != 0) open.push_back(i);
  }
  std::size_t const seeds = open.size();
  for (std::size_t i = 0; i < open.size(); ++i) {
    for (int around = 0; around < 9; ++around) {
      int const x = open[i] % 500 + around % 3 - 1;
      int const y = open[i] / 500 + around / 3 - 1;
      if (x < 0 || x >= 500 || y < 0 || y >= 400 || weak[y * 500 + x] == expected[y * 500 + x])
        continue;
      expected[y * 500 + x] = 255;
      open.push_back(y * 500 + x);
    }
  }
  EXPECT_GT(open.size(), 20 * seeds);
  EXPECT_TRUE(expected != weak);
  EXPECT_TRUE(canny_of(grey, 10, 300) == expected);
}

TEST(HoughSegments, EndAtTheirEdgePixelsAndBridgeOnlyShortGaps) {
  auto const edges = on_device(drawn(300, 200, [](int x, int y) {
    bool const dashed =
        y == 20 && x >= 10 && x <= 280 && !(x > 60 && x <= 65) && !(x > 150 && x <= 156);
    bool const stub = y == 20 && x >= 290;
    return dashed || stub || (x == y + 15 && y >= 50 && y <= 170);
  }));
  LineSettings settings;
  settings.threshold = 25;
  auto const lines = LineFinder(Exec(), 300, 200, settings).find(edges);
  std::vector<std::vector<int>> found;
  for (auto const& [x1, y1, x2, y2, votes] : find_segments(Exec(), edges, lines, {30, 5})) {
    found.push_back({x1, y1, x2, y2, votes});
  }
  EXPECT_EQ(found, (std::vector<std::vector<int>>{
                       {10, 20, 150, 20, 136}, {157, 20, 280, 20, 124}, {65, 50, 185, 170, 121}}));
}

TEST(HoughCircles, AreFoundOnceEachWithTheirOwnRadius) {
  auto const ring = [](int x, int y, int radius) {
    return std::lround(std::hypot(x, y)) == radius;
  };
  auto const edges = drawn(260, 160, [&](int x, int y) {
    bool const thick = ring(x - 190, y - 70, 40) || (ring(x - 190, y - 70, 41) && y != 70);
    return thick || (ring(x - 60, y - 80, 25) && x < 75) || ring(x - 120, y - 150, 14);
  });
  auto const circles = find_circles(Exec(), on_device(edges), {8, 60, 0.45});
  std::vector<std::vector<int>> found;
  for (Circle const& circle : circles) {
    found.push_back({circle.x, circle.y, circle.radius});
    int votes = 0;
    for (int i = 0; i < 260 * 160; ++i) {
      votes += ring(i % 260 - circle.x, i / 260 - circle.y, circle.radius) ? edges.pixels[i] : 0;
    }
    EXPECT_EQ(circle.votes, votes);
  }
  ASSERT_EQ(found, (std::vector<std::vector<int>>{{190, 70, 40}, {120, 150, 14}, {60, 80, 25}}));
  EXPECT_EQ(circles[0].coverage, 1);
  EXPECT_TRUE(find_circles(Exec(), on_device(speckled(30, 30, 0)), {}).empty());
}

TEST(HoughStrokes, AThinOneMovesToItsMiddleAndAWideOneKeepsItsEdges) {
  for (int const ink : {0, 255}) {
    auto const grey = drawn(80, 9, [=](int x, int) {
      return x == 10 || (x >= 16 && x <= 20) || (x >= 40 && x < 55) ? ink : 255 - ink;
    });
    DeviceMatrix<std::uint8_t> const centred(labelled(Exec(), "yoke::test::centred"), 9, 80);
    centre_strokes(Exec(), on_device(grey), on_device({80, 9, canny_of(grey, 100, 200)}), centred,
                   8);
    EXPECT_EQ(to_host(Exec(), centred), drawn(80, 9, [](int x, int) {
                                          return x == 10 || x == 18 || x == 39 || x == 54 ? 255 : 0;
                                        }).pixels);
  }
}

TEST(HoughCircles, ByGradientAreFoundAroundOneCentreAndNotInASquare) {
  auto const grey = drawn(260, 160, [](int x, int y) {
    double const far = std::hypot(x - 80, y - 75);
    return (far < 60 && far >= 30) || (std::abs(x - 200) < 25 && std::abs(y - 80) < 25) ? 200 : 40;
  });
  std::vector<std::vector<int>> found;
  for (Circle const& circle : find_circles_by_gradient(Exec(), on_device(grey), {})) {
    found.push_back({circle.x, circle.y, circle.radius});
    EXPECT_GT(circle.coverage, 0.95);
  }
  std::sort(found.begin(), found.end());
  EXPECT_EQ(found, (std::vector<std::vector<int>>{{80, 75, 30}, {80, 75, 60}}));
  EXPECT_TRUE(find_circles_by_gradient(Exec(), on_device(speckled(1, 1, 0)), {}).empty());
}

}  // namespace
}  // namespace yoke::hough
