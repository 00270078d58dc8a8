#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "scenes.hpp"
#include "yoke/collision/response.hpp"

namespace yoke::collision {
namespace {

template <class Real>
Pairs listed(Grid<Real>& grid, Scene<Real> const& scene) {
  Exec const exec;
  DeviceScene<Real> const discs(exec, scene);
  grid.build(exec, discs.positions, discs.radii);
  Pairs pairs;
  for (Pair const pair : to_host(exec, grid.pairs(exec)))
    pairs.emplace_back(pair.first, pair.second);
  return pairs;
}

Pairs sorted(Pairs pairs) {
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

// Returns how many pairs there are.
template <class Real>
std::size_t expect_brute_force(Scene<Real> const& scene) {
  Grid<Real> grid(Exec(), scene.box, scene.size());
  Grid<Real> as_on_gpu(Exec(), scene.box, scene.size(), true);
  Pairs const expected = scene.brute_force();
  Pairs const found = listed(grid, scene);
  EXPECT_TRUE(listed(as_on_gpu, scene) == found);
  EXPECT_TRUE(sorted(found) == expected)
      << scene.size() << " discs in " << scene.box.width << " by " << scene.box.height
      << (scene.box.periodic ? ", periodic" : "");
  return expected.size();
}

template <class Real>
class Collision : public testing::Test {
 protected:
  double uniform(double low, double high) {
    return std::uniform_real_distribution<double>(low, high)(random);
  }

  // Short of the far edges even when rounded.
  Scene<Real> strewn(Box<Real> box, int discs, double least_radius, double most_radius) {
    Scene<Real> scene{box};
    for (int i = 0; i < discs; ++i) {
      double const x = uniform(0, 0.999999) * box.width;
      double const y = uniform(0, 0.999999) * box.height;
      scene.add(x, y, least_radius * std::pow(most_radius / least_radius, uniform(0, 1)));
    }
    return scene;
  }

  std::mt19937 random{1};
};
using Reals = testing::Types<float, double, int>;
TYPED_TEST_SUITE(Collision, Reals, );

TYPED_TEST(Collision, MixedRadiiInBoxesOfAnyShapeEqualBruteForce) {
  std::size_t pairs = 0;
  for (int round = 0; round < 120; ++round) {
    auto const side = [&] { return static_cast<TypeParam>(std::pow(10, this->uniform(2, 6))); };
    Box<TypeParam> const box{side(), side(), round % 2 == 0};
    // Up to radii that span the box several times.
    double const radius = std::sqrt(1.0 * box.width * box.height) / 100;
    int const discs = round < 8 ? round / 2 : static_cast<int>(this->uniform(4, 900));
    pairs += expect_brute_force(this->strewn(box, discs, radius / 10, radius * (1 << round % 9)));
  }
  EXPECT_GT(pairs, 100'000U);
}

TYPED_TEST(Collision, EqualAndNearlyEqualRadiiEqualBruteForce) {
  for (bool const periodic : {false, true}) {
    for (double const most : {70, 100, 150})
      EXPECT_GT(expect_brute_force(this->strewn({9000, 4000, periodic}, 2000, 70, most)), 2000U);
  }
}

TYPED_TEST(Collision, ManyDiscsEqualBruteForce) {
  EXPECT_GT(expect_brute_force(this->strewn({1 << 30, 1 << 29, true}, 12'000, 1e5, 2e7)), 10'000U);
}

TYPED_TEST(Collision, CoincidentPointsAndEverythingInOneCellAllMeet) {
  for (bool const periodic : {false, true}) {
    Scene<TypeParam> same{{1'000'000, 1'000'000, periodic}};
    Scene<TypeParam> near = same;
    for (int i = 0; i < 700; ++i) {
      same.add(0, 500, 3);
      near.add(this->uniform(300, 400), this->uniform(300, 400), this->uniform(1, 30));
    }
    EXPECT_EQ(expect_brute_force(same), 700U * 699 / 2);
    EXPECT_GT(expect_brute_force(near), 10'000U);
  }
}

TYPED_TEST(Collision, ALatticeTouchesWithoutOverlapAndWrapsRoundTheEdges) {
  for (bool const periodic : {false, true}) {
    for (int const radius : {8, 9}) {
      Scene<TypeParam> scene{{320, 320, periodic}};
      for (int y = 0; y < 320; y += 16) {
        for (int x = 0; x < 320; x += 16) scene.add(x, y, radius);
      }
      EXPECT_EQ(expect_brute_force(scene), radius == 8 ? 0U : periodic ? 800U : 760U);
    }
  }
}

TYPED_TEST(Collision, DiscsCrowdedAtTheCornersMeetAcrossThem) {
  Scene<TypeParam> scene{{100'000, 70'000, true}};
  for (int i = 0; i < 1500; ++i) {
    scene.add(std::fmod(100'000 + std::round(this->uniform(-3000, 3000)), 100'000),
              std::fmod(70'000 + std::round(this->uniform(-3000, 3000)), 70'000),
              this->uniform(0, 300));
  }
  Pairs const expected = scene.brute_force();
  EXPECT_GT(expect_brute_force(scene), 5000U);
  for (int i = 0; i < scene.size(); ++i) scene.positions[2 * i] += (i % 5 - 2) * scene.box.width;
  Grid<TypeParam> grid(Exec(), scene.box, scene.size());
  EXPECT_TRUE(sorted(listed(grid, scene)) == expected);
}

TYPED_TEST(Collision, DiscsOutsideAWalledBoxAreFound) {
  Scene<TypeParam> scene = this->strewn({9000, 9000}, 1000, 50, 200);
  for (TypeParam& coordinate : scene.positions) coordinate -= 3000;
  scene.box = {3000, 3000};
  EXPECT_GT(expect_brute_force(scene), 500U);
}

TYPED_TEST(Collision, AGridIsUsedAgainAndKeepsItsOrder) {
  Box<TypeParam> const box{5000, 5000, true};
  Grid<TypeParam> grid(Exec(), box, 2000);
  for (int const discs : {100, 2000, 0, 700}) {
    Scene<TypeParam> const scene = this->strewn(box, discs, 20, 150);
    Pairs const first = listed(grid, scene);
    EXPECT_TRUE(sorted(first) == scene.brute_force());
    EXPECT_TRUE(listed(grid, scene) == first);
  }
  EXPECT_THROW(listed(grid, this->strewn(box, 2001, 1, 1)), std::length_error);
  EXPECT_THROW(Grid<TypeParam>(Exec(), {0, 1}, 5), std::invalid_argument);
}

TEST(Grid, ADiscWithANaNMeetsNone) {
  for (bool const periodic : {false, true}) {
    Scene<float> scene{{10, 10, periodic}};
    scene.add(NAN, 1, 5);
    scene.add(1, 1, NAN);
    scene.add(1, 1, 2);
    scene.add(1, 2, -5);
    scene.add(1, INFINITY, 1);
    Grid<float> grid(Exec(), scene.box, scene.size());
    EXPECT_EQ(listed(grid, scene), (Pairs{{2, 3}}));
  }
}

// Each disc's sum of the offsets to its partners.
std::vector<int> pulls(Scene<int> const& scene, bool gpu_kernels) {
  Exec const exec;
  DeviceScene<int> const discs(exec, scene);
  DeviceMatrix<int> const sums(labelled(exec, "yoke::test::pulls"), scene.size(), 2);
  Grid<int> grid(exec, scene.box, scene.size(), gpu_kernels);
  grid.build(exec, discs.positions, discs.radii);
  grid.for_each_pair(
      exec, KOKKOS_LAMBDA(Pair pair, Offset<int> offset) {
        Kokkos::atomic_add(&sums(pair.first, 0), offset.x);
        Kokkos::atomic_add(&sums(pair.first, 1), offset.y);
        Kokkos::atomic_add(&sums(pair.second, 0), -offset.x);
        Kokkos::atomic_add(&sums(pair.second, 1), -offset.y);
      });
  return to_host(exec, sums);
}

using WholeCollision = Collision<int>;

TEST_F(WholeCollision, TheCallbackGetsEachPairOnceWithItsOffset) {
  Scene<int> const scene = strewn({4000, 4000, true}, 1500, 2, 400);
  std::vector<int> expected(scene.positions.size());
  for (auto const& [first, second] : scene.brute_force()) {
    for (int axis = 0; axis < 2; ++axis) {
      int const direct = scene.positions[2 * second + axis] - scene.positions[2 * first + axis];
      int const offset = (direct + 6000) % 4000 - 2000;
      expected[2 * first + axis] += offset;
      expected[2 * second + axis] -= offset;
    }
  }
  for (bool const gpu_kernels : {false, true}) EXPECT_TRUE(pulls(scene, gpu_kernels) == expected);
}

TEST_F(WholeCollision, MillionsInNoOrderFindTheirNeighboursOnALattice) {
  constexpr int side = 1500;
  std::vector<int> sites(std::size_t{1} * side * side);
  std::iota(sites.begin(), sites.end(), 0);
  std::shuffle(sites.begin(), sites.end(), random);
  Scene<int> scene{{16 * side, 16 * side, true}};
  for (int const site : sites) {
    auto const at = std::div(site, side);
    scene.add(16 * at.rem, 16 * at.quot, 9);
  }
  Grid<int> grid(Exec(), scene.box, scene.size());
  std::vector<int> links(sites.size());
  for (auto const& [first, second] : listed(grid, scene)) {
    for (auto const& [from, to] :
         {std::pair(sites[first], sites[second]), std::pair(sites[second], sites[first])}) {
      bool const right = to == from - from % side + (from + 1) % side;
      bool const above = to == (from + side) % (side * side);
      links[from] += right ? 1 : above ? 100 : 10'000;
    }
  }
  EXPECT_TRUE(links == std::vector<int>(sites.size(), 20'101));
}

TEST_F(WholeCollision, BinsStartAtTheSumOfThoseBefore) {
  Exec const exec;
  for (int const size : {0, 1, 15, 16, 2048, 4097, 5'000'000}) {
    Bins const bins(exec, "yoke::test::bins", size);
    std::vector<int> counts(bins.counts().size());
    std::generate_n(counts.begin(), size, [&] { return random() % 5; });
    to_device(exec, bins.counts(), counts);
    bins.close(exec);
    std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), 0);
    EXPECT_TRUE(to_host(exec, bins.starts()) == counts) << size;
    EXPECT_TRUE(to_host(exec, bins.counts()) == std::vector<int>(counts.size()));
  }
}

TEST(Response, AnImpactFollowsNewtonsRule) {
  // Along (3, 4) / 5, closing at 1,000, with a reduced mass of 12. Sliding plays no part.
  Contact const contact{30, 40, -600 + 40, -800 - 30, 51, 20, 30};
  for (float const restitution : {1.0F, 0.5F}) {
    Impulse const got = impulse(contact, {restitution});
    EXPECT_EQ(got.x, (1 + restitution) * 12 * 600);
    EXPECT_EQ(got.y, (1 + restitution) * 12 * 800);
    Impulse const swapped = impulse({-30, -40, 560, 830, 51, 30, 20}, {restitution});
    EXPECT_EQ(std::pair(swapped.x, swapped.y), std::pair(-got.x, -got.y));
  }
}

TEST(Response, DiscsAtRestArePushedApartAndPartingOnesLeftAlone) {
  EXPECT_EQ(impulse({100, 0, 0, 0, 300, 20, 30}, {1, 0.1F}).x, 12 * 20);
  EXPECT_EQ(impulse({100, 0, 25, 0, 300, 20, 30}, {1, 0.1F}).x, 0);
}

}  // namespace
}  // namespace yoke::collision
