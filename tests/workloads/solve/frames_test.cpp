#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <thread>

#include "systems.hpp"

namespace yoke::solve {
namespace {

using namespace test;

template <class Real>
struct Film {
  Film(System const& system, Settings const& settings, int limit = 1000, int delay_ms = 0) {
    std::size_t const width = settings.saving.width(system);
    auto const take = [&](void const* bytes, std::size_t count) {
      std::this_thread::sleep_for(std::chrono::milliseconds(delay_ms));
      auto const* next = static_cast<Real const*>(bytes);
      for (std::size_t i = 0; i < count; ++i, next += width)
        frames.emplace_back(next, next + width);
      ++transfers;
    };
    auto const solver = make_solver(system, settings, {{}, take});
    solver->run(limit);
    iterations = solver->iterations();
  }

  std::vector<std::vector<Real>> frames;
  int transfers = 0;
  int iterations = 0;
};

Settings saving_every(int every) {
  Settings settings;
  settings.saving.every = every;
  return settings;
}

Values iterate(System const& system, int iteration, Method method = Method::cg) {
  Settings settings;
  settings.method = method;
  settings.restart = 10;
  auto const solver = make_solver(system, settings);
  solver->run(iteration);
  return solver->solution();
}

TEST(Frames, EachIsItsIterateAndNoneComesAfterTheStop) {
  for (Method const method : {Method::cg, Method::bicgstab, Method::gmres}) {
    for (int const every : {1, 7}) {
      Settings settings = saving_every(every);
      settings.method = method;
      settings.restart = 10;
      Film<double> const film(poisson(20), settings);
      ASSERT_EQ(film.frames.size(), film.iterations / every);
      for (int frame = 0; frame < film.iterations / every; ++frame)
        EXPECT_EQ(film.frames[frame], iterate(poisson(20), (frame + 1) * every, method));
      if (method == Method::gmres) continue;  // Each cycle ends a transfer.
      EXPECT_EQ(film.transfers, 1) << "small frames share a transfer";
    }
  }
}

TEST(Frames, ASlowWriterLosesNone) {
  Settings settings = saving_every(1);
  settings.ring = 2;
  Film<double> const slow(poisson(600), settings, 12, 10);
  settings.overlap = false;
  EXPECT_EQ(slow.transfers, 12);
  EXPECT_TRUE(slow.frames == Film<double>(poisson(600), settings, 12).frames);
}

TEST(Frames, AStrideAndSinglePrecisionSendLess) {
  Settings settings = saving_every(5);
  settings.saving.single_precision = true;
  settings.saving.stride = 3;
  Values const x = iterate(poisson(10), 5);
  std::vector<float> of_grid;
  std::vector<float> of_matrix;
  for (int row = 0; row < 100; ++row) {
    if (row / 10 % 3 == 0 && row % 10 % 3 == 0) of_grid.push_back(static_cast<float>(x[row]));
    if (row % 3 == 0) of_matrix.push_back(static_cast<float>(x[row]));
  }
  EXPECT_EQ(Film<float>(poisson(10), settings).frames.at(0), of_grid);
  EXPECT_EQ(Film<float>(assembled(poisson(10)), settings).frames.at(0), of_matrix);
}

// One step of Jacobi on the identity makes x the right-hand side.
void expect_statistics_of(Values values) {
  int const size = static_cast<int>(values.size());
  System system;
  for (int row = 0; row < size; ++row) {
    system.matrix.columns.push_back(row);
    system.matrix.values.push_back(1);
    system.matrix.starts.push_back(row + 1);
  }
  system.rhs = values;
  Settings settings = saving_every(1);
  settings.method = Method::jacobi;
  settings.saving.statistics = true;
  settings.saving.quantiles = {0.999, 0.25, 0.2501, 0, 1};
  Values const got = Film<double>(system, settings).frames.at(0);

  std::sort(values.begin(), values.end());
  auto const expect_quantile = [&](double found, double share) {
    double const place = share * (size - 1);
    double const lower = values[static_cast<int>(place)];
    double const upper = values[static_cast<int>(std::ceil(place))];
    EXPECT_NEAR(found, lower + (place - std::floor(place)) * (upper - lower),
                lower == upper ? 0 : 1e-15 * (std::abs(lower) + std::abs(upper)))
        << share << " of " << size;
  };
  expect_quantile(got[0], 0);
  expect_quantile(got[1], 1);
  expect_quantile(got[4], 0.5);
  for (int i = 0; i < 5; ++i) expect_quantile(got[5 + i], settings.saving.quantiles[i]);
  double const scale = std::sqrt(dot(values, values) / size);
  double const mean = std::accumulate(values.begin(), values.end(), 0.0) / size;
  Values const centred = plus(values, -mean, Values(size, 1));
  EXPECT_NEAR(got[2], mean, 1e-10 * scale);
  EXPECT_NEAR(got[3], std::sqrt(dot(centred, centred) / size), 1e-10 * scale);
}

TEST(Frames, StatisticsAreThoseOfTheSortedValues) {
  std::mt19937 random(5);
  std::normal_distribution<double> normal;
  std::vector<std::function<double()>> const kinds = {
      [&] { return normal(random); },
      [&] { return normal(random) * std::exp(10 * normal(random)); },
      [&] { return 1 + 2.3e-16 * static_cast<double>(random() % 300); },
      [&] { return static_cast<double>(random() % 3) - 1.5; }, [] { return -7.0; }};
  for (int const size : {1, 2, 1001, 70'000}) {
    for (auto const& draw : kinds) {
      Values values(size);
      std::generate(values.begin(), values.end(), draw);
      expect_statistics_of(values);
    }
  }
}

TEST(Frames, AWritersFailureReachesTheCaller) {
  auto const fail = [](void const* /*bytes*/, std::size_t /*count*/) {
    throw std::range_error("no room");
  };
  EXPECT_THROW(make_solver(poisson(60), saving_every(1), {{}, fail})->run(1000), std::range_error);
}

}  // namespace
}  // namespace yoke::solve
