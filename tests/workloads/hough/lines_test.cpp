#include <gtest/gtest.h>

#include "scenes.hpp"
#include "workloads/hough/votes.hpp"

namespace yoke::hough {
namespace {

std::vector<Line> lines_in(io::Image const& edges, LineSettings const& settings) {
  return LineFinder(Exec(), edges.width, edges.height, settings).find(on_device(edges));
}

LineSettings above(int threshold, Convention convention = Convention::opencv) {
  LineSettings settings(convention);
  settings.threshold = threshold;
  return settings;
}

void expect_serial_results(io::Image const& edges, LineSettings const& settings) {
  Space const space(edges.width, edges.height, settings);
  auto const expected = serial_votes(edges, space);
  LineFinder finder(Exec(), edges.width, edges.height, settings);
  auto const pixels = on_device(edges);
  finder.find(pixels);
  auto const lines = finder.find(pixels);  // Nothing may be left of the first.
  EXPECT_TRUE(to_host(Exec(), finder.accumulator()) == expected);
  EXPECT_EQ(finder.edge_pixels(), std::count(edges.pixels.begin(), edges.pixels.end(), 1));
  if (settings.convention == Convention::opencv) {
    EXPECT_TRUE(lines == serial_lines(expected, space, settings.threshold.value_or(0)));
  }
  // The GPU's kernel, also where the host would not choose it.
  VotingViews const voting(Exec(), space, edges.width);
  Points points(Exec(), finder.edge_pixels(), edges.height);
  points.gather(Exec(), pixels, 0, edges.height);
  vote_by_teams(Exec(), voting, points);
  EXPECT_TRUE(to_host(Exec(), voting.accumulator) == expected);
}

TEST(HoughLines, VotesAndOrderAreThoseOfThePlainLoops) {
  struct Case {
    int width, height;
    double share, rho;
    int angles;
  };
  for (auto const& [width, height, share, rho, angles] : {Case{1, 1, 1, 1, 180},
                                                          {1, 70, 0.5, 0.5, 7},
                                                          {333, 1, 0.5, 1, 1},
                                                          {64, 48, 1, 1, 180},
                                                          {50, 40, 0.3, 130, 9},
                                                          {701, 400, 0.05, 1, 180},
                                                          {640, 300, 0.02, 0.07, 33}}) {
    for (auto const convention : {Convention::opencv, Convention::skimage}) {
      SCOPED_TRACE(testing::Message() << width << " x " << height << ", rho " << rho);
      LineSettings settings = above(0, convention);
      settings.rho = rho;
      settings.angles = angles;
      expect_serial_results(speckled(width, height, share), settings);
    }
  }
}

TEST(HoughLines, AnImageOfSeveralBandsHasRowsLongerThanScratch) {
  LineSettings settings = above(12);
  settings.angles = 12;
  expect_serial_results(speckled(20'000, 900, 0.002), settings);
}

TEST(HoughLines, AHalfPixelStepKeepsRhoOnThePixel) {
  LineSettings settings = above(2);
  settings.rho = 0.5;
  EXPECT_EQ(lines_in(drawn(3, 3, [](int x, int) { return x == 1; }), settings).at(0),
            (Line{1, 0, 3}));
}

TEST(HoughLines, ARangeThatEndsJustPastAHorizontalLineFindsIt) {
  LineSettings settings = above(150);
  settings.theta_min = 0.001;
  settings.theta_max = 1.58;
  auto const lines = lines_in(drawn(200, 100, [](int, int y) { return y == 40; }), settings);
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_EQ(lines[0].rho, 40);
  EXPECT_NEAR(lines[0].theta, pi / 2, 0.005);
}

TEST(HoughLines, AVerticalLineIsFoundOnceAndNeverAtPi) {
  auto const edges = drawn(100, 100, [](int x, int) { return x == 30; });
  LineSettings settings = above(40);
  auto const echoed = lines_in(edges, settings);
  ASSERT_GT(echoed.size(), 1U);
  for (Line const& line : echoed) EXPECT_LT(line.theta, pi - 0.01);
  settings.min_distance = 5;
  EXPECT_EQ(lines_in(edges, settings), (std::vector<Line>{{30, 0, 100}}));
}

TEST(HoughLines, ASingleAngleAndALonePeakAtTheFirstWork) {
  for (auto const convention : {Convention::opencv, Convention::skimage}) {
    for (int const angles : {1, 180}) {
      LineSettings settings = above(150, convention);
      settings.angles = angles;
      bool const vertical = convention == Convention::opencv;
      auto const edges = drawn(200, 200, [&](int x, int y) { return (vertical ? x : y) == 7; });
      EXPECT_EQ(lines_in(edges, settings),
                (std::vector<Line>{{vertical ? 7.0 : -7.0, settings.theta_min, 200}}));
    }
  }
}

TEST(HoughLines, AnAllWhiteImageKeepsTheMinimumDistance) {
  for (auto const convention : {Convention::opencv, Convention::skimage}) {
    LineSettings settings = above(10, convention);
    settings.min_distance = 6;
    auto const lines = lines_in(speckled(60, 50, 1), settings);
    ASSERT_GT(lines.size(), 5U);
    for (Line const& a : lines) {
      auto const near = [&](Line const& b) {
        return std::abs(a.rho - b.rho) <= 6 && std::abs(a.theta - b.theta) < 10.5 * pi / 180;
      };
      EXPECT_EQ(std::count_if(lines.begin(), lines.end(), near), 1);
    }
  }
}

TEST(HoughLines, TheCutComesAfterSorting) {
  auto const edges = speckled(200, 150, 0.1);
  LineSettings settings = above(5);
  auto lines = lines_in(edges, settings);
  lines.resize(17);
  settings.max_lines = 17;
  EXPECT_EQ(lines_in(edges, settings), lines);
}

TEST(HoughLines, BlackAndSinglePixelImagesHaveNone) {
  for (auto const convention : {Convention::opencv, Convention::skimage}) {
    EXPECT_TRUE(lines_in(speckled(40, 30, 0), LineSettings(convention)).empty());
    EXPECT_TRUE(lines_in(speckled(1, 1, 1), LineSettings(convention)).empty());
  }
}

}  // namespace
}  // namespace yoke::hough
