#include <gtest/gtest.h>

#include <map>

#include "support/files.hpp"
#include "systems.hpp"
#include "yoke/core/random.hpp"

namespace yoke::solve {
namespace {

using namespace test;

Settings with_multigrid(Method method = Method::cg) {
  Settings settings;
  settings.method = method;
  settings.multigrid = true;
  return settings;
}

int iterations_to_solve(System const& system, Settings const& settings = with_multigrid()) {
  auto const solver = make_solver(system, settings);
  solver->run(500);
  EXPECT_EQ(solver->reason(), Reason::converged);
  EXPECT_LE(relative_residual(system, solver->solution()), 1.01e-8);
  return solver->iterations();
}

double even(int /*cell*/, int /*axis*/) { return 1; }

// From 1e-3 to 1e3, at random.
double rough(int cell, int axis) {
  auto const word = random_words({1, Purpose::connection, 0, 0}, cell)[axis];
  return std::pow(10, 6 * unit_interval(word) - 3);
}

TEST(Multigrid, AGridOfAnySideTakesAFewIterations) {
  for (int side = 1; side <= 70; ++side) EXPECT_LE(iterations_to_solve(poisson(side)), 8) << side;
  for (int const side : {255, 256, 700}) EXPECT_LE(iterations_to_solve(poisson(side)), 8) << side;
}

TEST(Multigrid, StoredProblemsOfDiffusionTakeUnderTwentySixIterations) {
  auto const layered = [](int /*cell*/, int axis) { return axis == 0 ? 1 : 1e-3; };
  auto const inclusions = [](int cell, int /*axis*/) {
    return cell % 200 / 20 % 2 == 1 && cell / 4000 % 2 == 1 ? 1e4 : 1;
  };
  System negative = diffusion({150, 150}, even);
  for (double& value : negative.matrix.values) value = -value;
  std::map<std::string, System> const systems = {{"line", diffusion({5000}, even)},
                                                 {"square", diffusion({200, 200}, even)},
                                                 {"cube", diffusion({40, 40, 40}, even)},
                                                 {"layered", diffusion({200, 200}, layered)},
                                                 {"inclusions", diffusion({200, 200}, inclusions)},
                                                 {"rough", diffusion({200, 200}, rough)},
                                                 {"penalty", diffusion({200, 200}, even, 1e30)},
                                                 {"floating", diffusion({200, 200}, even, 0)},
                                                 {"negative", negative},
                                                 {"banded", banded(30'000, 6)}};
  for (auto const& [name, system] : systems) {
    SCOPED_TRACE(name);
    EXPECT_LE(iterations_to_solve(system), 25);
  }
}

TEST(Multigrid, EveryMethodTakesItAlsoWithADrift) {
  for (Method const method : {Method::bicgstab, Method::gmres}) {
    for (System const& system :
         {poisson(100), banded(5000, 2, 1e-4, 0.01), diffusion({90, 90}, rough)})
      EXPECT_LE(iterations_to_solve(system, with_multigrid(method)), 60);
  }
}

TEST(Multigrid, AMatrixThatCannotBeCoarsenedIsStillSolved) {
  iterations_to_solve(banded(3000, 2, 10));
  // A star's hub has more terms than one thread may take.
  constexpr int rows = 150'000;
  std::vector<io::MatrixEntry> entries = {{0, 0, rows}};
  for (int row = 1; row < rows; ++row)
    entries.insert(entries.end(), {{row, row, 1.5}, {row, 0, -1}, {0, row, -1}});
  iterations_to_solve({0, io::compress(rows, entries), {}});
}

TEST(Multigrid, ItIsChosenOnlyForLargeSlowDiffusion) {
  EXPECT_TRUE(suited_to(poisson(150)).multigrid);
  EXPECT_TRUE(suited_to(diffusion({200, 200}, rough)).multigrid);
  EXPECT_FALSE(suited_to(poisson(100)).multigrid);
  EXPECT_FALSE(suited_to(banded(30'000, 2, 0.5)).multigrid);
  EXPECT_FALSE(suited_to(banded(30'000, 2, -0.01)).multigrid);  // Waves, which it would hinder.
}

TEST(Multigrid, AResumeGivesTheSameBits) {
  TemporaryFile const file;
  for (Method const method : {Method::cg, Method::bicgstab, Method::gmres}) {
    for (System const& system : {poisson(90), diffusion({90, 90}, rough)}) {
      auto const straight = make_solver(system, with_multigrid(method));
      straight->run(500);
      auto const first = make_solver(system, with_multigrid(method));
      first->run(2);
      io::Hdf5Writer checkpoint(file.path);
      first->save(checkpoint);
      checkpoint.close();
      auto const second = make_solver(system, with_multigrid(method));
      second->load(io::Hdf5Reader(file.path));
      second->run(500);
      EXPECT_EQ(second->solution(), straight->solution());
    }
  }
}

TEST(SolverSides, EachIsSolvedAsIfAloneAndFromItsOwnGuess) {
  for (Method const method : {Method::cg, Method::bicgstab, Method::gmres}) {
    System one = diffusion({40, 40}, rough);
    Values const first = one.rhs;
    Values const zero(first.size());
    Values const exact(first.size(), 3);
    Values const far(first.size(), 1e15);
    System all = one;
    all.rhs.clear();
    std::vector<std::pair<Values, Values>> const sides = {
        {first, zero}, {times(one.matrix, exact), exact}, {zero, exact}, {first, far}};
    for (auto const& [b, guess] : sides) {
      all.rhs.insert(all.rhs.end(), b.begin(), b.end());
      all.start.insert(all.start.end(), guess.begin(), guess.end());
    }
    auto const solver = make_solver(all, with_multigrid(method));
    for (int side = 0; side < all.sides(); ++side) {
      solver->select(all, side);
      solver->run(500);
      EXPECT_EQ(solver->reason(), Reason::converged) << side;
      EXPECT_EQ(solver->iterations() == 0, side == 1 || side == 2);
      std::tie(one.rhs, one.start) = sides[side];
      auto const alone = make_solver(one, with_multigrid(method));
      alone->run(500);
      EXPECT_EQ(solver->solution(), alone->solution());
      if (side == 2) continue;
      EXPECT_LE(relative_residual(one, solver->solution()), 1.01e-8);
    }
    EXPECT_THROW(solver->select(all, 4), std::out_of_range);
  }
}

}  // namespace
}  // namespace yoke::solve
