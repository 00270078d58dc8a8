#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <numeric>

#include "master_equation.hpp"
#include "runs.hpp"
#include "workloads/tasep/theory.hpp"

namespace yoke::tasep {
namespace {

// With footprint 1 and no rates; footprint 2; rates; both.
std::vector<Model> six_site_models(double time, int replicas) {
  std::vector<Model> models(4, lattice(6, 0.7, 0.4, time, replicas));
  models[1].footprint = 2;
  models[3].footprint = 3;
  for (int const i : {2, 3}) set_rates(models[i], {1, 0.25F, 0.9F, 0.5F, 1});
  return models;
}

// Open lattices with Langmuir kinetics, and rings without and with it.
std::vector<Model> event_models(double time, int replicas) {
  std::vector<Model> models;
  for (Model model : six_site_models(time, replicas)) {
    for (int const kind : {0, 1, 2}) {
      model.ring = kind > 0;
      model.particles = model.ring ? (model.footprint == 3 ? 1 : 2) : 0;
      model.attachment = kind == 1 ? 0 : 0.3;
      model.detachment = kind == 1 ? 0 : 0.15;
      model.start = Start::step;
      if (model.rates) set_rates(model, {1, 0.25F, 0.9F, 0.5F, 1, 0.6F});
      models.push_back(model);
    }
  }
  return models;
}

unsigned step_of(Model const& model) {
  constexpr std::array open = {0b000111U, 0b000101U, 0b000100U};
  constexpr std::array closed = {0b000011U, 0b001010U, 0b000100U};
  return (model.ring ? closed : open).at(model.footprint - 1);
}

// Compares the states of six sites at times 2 and 4, which must be the model's end.
void expect_master_equation(Model const& model, unsigned start) {
  Record const record = record_of(model);
  MasterEquation exact(model, start);
  for (int const cut : {4, 8}) {
    exact.evolve(2);
    ASSERT_EQ(record.timeline.cut_time(cut), cut / 2.0);
    auto const sites = record.snapshot(cut);
    std::vector<double> seen(64);
    for (std::size_t first = 0; first < sites.size(); first += 6) {
      unsigned state = 0;
      for (unsigned i = 0; i < 6; ++i) state |= unsigned{sites[first + i]} << i;
      ++seen[state];
    }
    double chi_squared = 0;
    int freedom = -1;
    for (int state = 0; state < 64; ++state) {
      double const expected = model.replicas * exact.chance[state];
      EXPECT_NEAR(seen[state], expected, expected == 0 ? 0 : 5 * std::sqrt(expected) + 3);
      if (expected < 10) continue;
      chi_squared += std::pow(seen[state] - expected, 2) / expected;
      ++freedom;
    }
    EXPECT_LT(chi_squared, freedom + 4.5 * std::sqrt(2.0 * freedom));
  }
}

TEST(TasepPhysics, RingsAndLangmuirKineticsFollowTheMasterEquation) {
  for (Model const& model : event_models(4, 40'000)) expect_master_equation(model, step_of(model));
}

TEST(TasepPhysics, RingsAndLangmuirKineticsSettleAsTheMasterEquationDoes) {
  for (Model model : event_models(10'000, 32)) {
    model.warmup = 200;
    MasterEquation exact(model, step_of(model));
    exact.evolve(200);
    Measurement const measured = simulate(model);
    double current = exact.current(0);
    for (int i = 0; i < 6; ++i) {
      EXPECT_NEAR(measured.profile[i], exact.density(i + 1), 4 * measured.profile_error[i]);
      current += exact.current(i + 1);
      if (!model.langmuir()) continue;
      EXPECT_NEAR(measured.currents[i], exact.current(i + 1), 4 * measured.current_errors[i]);
    }
    auto const [mean, error] = measured.points[0].current;
    EXPECT_NEAR(mean, current / model.bonds(), 4 * error);
    EXPECT_LT(error, 1e-3);
  }
}

TEST(TasepPhysics, ARingsCurrentIsExactFromItsFirstMoment) {
  for (auto const& [sites, particles] : {std::pair{10, 3}, {100, 1}, {100, 50}, {2001, 1400}}) {
    Point const point = simulate(ring(sites, particles, 20, 2'000'000 / sites)).points[0];
    EXPECT_NEAR(point.current.mean, particles * (sites - particles) / (sites * (sites - 1.0)),
                4 * point.current.error);
    EXPECT_LT(point.current.error, 2e-3 * point.current.mean);
    EXPECT_TRUE(point.stationary());
  }
  Model wide = ring(1000, 70, 50, 2000);
  wide.footprint = 10;
  Estimate const current = simulate(wide).points[0].current;
  EXPECT_NEAR(current.mean, exact_ring_current(1000, 70, 10), 4 * current.error);
}

// Johansson (2000): the hops are t/4 - 2^(-4/3) t^(1/3) X, where X has the Tracy-Widom GUE law.
// The corrections vanish as t^(-2/3) once half a hop is added (Ferrari and Frings, 2011).
TEST(TasepPhysics, FromAStepTheCurrentHasTheTracyWidomLaw) {
  Model model = lattice(1400, 1, 1, 500, 4000);
  model.start = Start::step;
  model.watch = {700};
  auto const hops = simulate(model).watch_hops;
  double const scale = std::cbrt(model.time / 16);
  double mean = 0;
  double square = 0;
  for (auto last = hops.end() - model.replicas; last != hops.end(); ++last) {
    double const x = (model.time / 4 - static_cast<double>(*last) - 0.5) / scale;
    mean += x / model.replicas;
    square += x * x / model.replicas;
  }
  EXPECT_NEAR(mean, -1.7711, 0.06);
  EXPECT_NEAR(square - mean * mean, 0.8132, 0.08);
}

TEST(TasepPhysics, TheTransientDistributionIsTheMasterEquations) {
  for (Model model : six_site_models(4, 100'000)) {
    for (Start const start : {Start::empty, Start::full}) {
      model.start = start;
      unsigned const packed = model.footprint == 1 ? 63 : model.footprint == 2 ? 42 : 36;
      expect_master_equation(model, start == Start::full ? packed : 0);
    }
  }
}

TEST(TasepPhysics, FootprintsAndRatesSettleAsTheMasterEquationDoes) {
  for (Model model : six_site_models(30'000, 32)) {
    model.warmup = 200;
    MasterEquation exact(model, 0);
    exact.evolve(200);
    Measurement const measured = simulate(model);
    auto const [current, error] = measured.points[0].current;
    EXPECT_NEAR(current, model.betas[0] * exact.density(6), 4 * error);
    EXPECT_LT(error, 3e-4);
    for (int i = 0; i < 6; ++i) {
      EXPECT_NEAR(measured.profile[i], exact.density(i + 1), 4 * measured.profile_error[i]);
    }
  }
}

TEST(TasepPhysics, RibosomesFlowAsInThePlainSerialLoop) {
  Model model = lattice(120, 0.2, 0.6, 100'000, 32);
  model.footprint = 10;
  model.warmup = 5000;
  set_rates(model, {1, 0.5F, 0.8F, 1, 1, 0.3F, 1});
  Point const measured = simulate(model).points[0];

  SerialLattice serial(model, 1);
  serial.run(121 * 5000);
  serial.hops = 0;
  serial.run(121 * 400'000);
  double const spread = std::sqrt(measured.current_variance / 400'000);
  EXPECT_NEAR(measured.current.mean, serial.hops / 121.0 / 400'000,
              4 * std::hypot(spread, measured.current.error));
  EXPECT_LT(spread, 0.005 * measured.current.mean);
}

// One site is a renewal process, whose count has this variance.
TEST(TasepPhysics, TheCurrentsVarianceIsThatOfTheory) {
  double const alpha = 0.3;
  double const beta = 0.9;
  double const exact = alpha * beta * (alpha * alpha + beta * beta) / std::pow(alpha + beta, 3);
  EXPECT_NEAR(simulate(lattice(1, alpha, beta, 2000, 100'000)).points[0].current_variance, exact,
              4 * exact * std::sqrt(2.0 / 100'000));
}

TEST(TasepPhysics, TheExactSolutionIsTheMasterEquations) {
  for (double const alpha : {0.2, 0.5, 0.75, 1.1, 3.0}) {
    for (double const beta : {0.2, 0.8, 2.0}) {
      MasterEquation exact(lattice(5, alpha, beta, 0), 0);
      exact.evolve(400);
      Solution const solution = exact_solution(5, alpha, beta);
      EXPECT_NEAR(solution.current, beta * exact.density(5), 1e-9);
      for (int i = 0; i < 5; ++i) EXPECT_NEAR(solution.profile[i], exact.density(i + 1), 1e-9);
    }
  }
}

TEST(TasepPhysics, TheExactSolutionOfALongLatticeHasItsPhasesBulk) {
  EXPECT_NEAR(exact_solution(100'000, 0.33, 0.3).profile[50'000], 0.7, 1e-6);
  EXPECT_NEAR(exact_solution(100'000, 0.2, 5).profile[50'000], 0.2, 1e-6);
  EXPECT_NEAR(exact_solution(100'000, 0.25, 0.25).profile[25'000], 0.375, 1e-4);
  // In the maximal-current phase it falls as 1 / (2 sqrt(pi x)).
  EXPECT_NEAR(exact_solution(100'000, 1, 0.7).profile[399], 0.5 + 0.2821 / 20, 1e-4);
}

TEST(TasepPhysics, CurrentsAndProfilesAreThePublishedOnes) {
  char const* const data = std::getenv("YOKE_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "YOKE_TEST_DATA is not set";
  auto const cases = nlohmann::json::parse(std::ifstream(std::string(data) + "/tasep_exact.json"));
  ASSERT_FALSE(cases.empty());
  for (auto const& exact : cases) {
    Model model = lattice(exact["sites"], exact["alpha"], exact["beta"], 200'000, 64);
    model.warmup = 10'000;
    Measurement const measured = simulate(model);
    Solution const solution = exact_solution(model.sites, model.alphas[0], model.betas[0]);
    auto const [current, error] = measured.points[0].current;
    EXPECT_NEAR(solution.current, exact["current"], 1e-10);
    EXPECT_NEAR(current, solution.current, 4 * error);
    EXPECT_LT(error, 2e-4);
    for (int i = 0; i < model.sites; ++i) {
      EXPECT_NEAR(solution.profile[i], exact["density"][i], 1e-9);
      EXPECT_NEAR(measured.profile[i], solution.profile[i], 4 * measured.profile_error[i]);
      EXPECT_LT(measured.profile_error[i], 3e-3);
    }
    EXPECT_TRUE(measured.points[0].stationary());
  }
}

// Points of one batch with equal rates are independent runs.
TEST(TasepPhysics, TwoThirdsOfRunsFallWithinOneError) {
  constexpr int runs = 500;
  struct Case {
    double alpha, beta;
    int replicas, blocks;
  };
  for (auto const [alpha, beta, replicas, blocks] :
       {Case{0.33, 0.3, 1, 0}, {0.33, 0.3, 1, 8}, {0.8, 0.9, 3, 0}, {0.2, 0.7, 8, 0}}) {
    Model model = lattice(30, alpha, beta, 24'000.0 / replicas, replicas);
    model.alphas.assign(runs, alpha);
    model.warmup = 2000;
    model.blocks = blocks;
    Measurement const measured = simulate(model);
    Solution const exact = exact_solution(30, alpha, beta);
    double const density = std::accumulate(exact.profile.begin(), exact.profile.end(), 0.0) / 30;
    std::array<double, 3> within{};
    for (int run = 0; run < runs; ++run) {
      Point const& point = measured.points[run];
      int const site = run * 30 + 10;
      within[0] += std::abs(point.current.mean - exact.current) < point.current.error ? 1 : 0;
      within[1] += std::abs(point.density.mean - density) < point.density.error ? 1 : 0;
      within[2] +=
          std::abs(measured.profile[site] - exact.profile[10]) < measured.profile_error[site] ? 1
                                                                                              : 0;
      EXPECT_FALSE(point.drifting);
    }
    for (double const count : within)
      EXPECT_NEAR(count / runs, 0.683, 0.07) << alpha << " " << blocks;
  }
}

TEST(TasepPhysics, ErrorsAllowForFluctuationsAsLongAsTheRun) {
  constexpr int runs = 400;
  Model model = lattice(1000, 0.2, 0.7, 1000);
  model.alphas.assign(runs, 0.2);
  double within = 0;
  for (Point const& point : simulate(model).points) {
    within += std::abs(point.density.mean - 0.2) < point.density.error ? 1 : 0;
  }
  EXPECT_NEAR(within / runs, 0.683, 0.07);
}

TEST(TasepPhysics, AShockFromHalfFillingNeedsEighteenLengths) {
  Model model = lattice(750'000, 0.33, 0.3, 7.5e6);
  EXPECT_LT(relaxation_time(model, 0), 0.01 * model.sites);
  model.start = Start::density;
  model.start_density = 0.5;
  EXPECT_NEAR(relaxation_time(model, 0) / model.sites, 18, 0.1);
}

TEST(TasepPhysics, ALatticeThatIsStillFillingIsSeenToDrift) {
  Model model = lattice(3000, 0.5, 0.05, 20'000);
  model.footprint = 3;
  EXPECT_TRUE(simulate(model).points[0].drifting);
  model.warmup = 100'000;
  EXPECT_FALSE(simulate(model).points[0].drifting);
}

}  // namespace
}  // namespace yoke::tasep
