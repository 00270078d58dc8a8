#include <gtest/gtest.h>

#include "yoke/core/kokkos.hpp"
#include "yoke/core/random.hpp"

namespace yoke {
namespace {

constexpr int blocks = 20'000;

// Random numbers and every portable function, with a product and a sum that must not be fused.
KOKKOS_INLINE_FUNCTION Four<float> mixture(Index block) {
  auto const noise = normals({5, Purpose::mutation}, static_cast<std::uint32_t>(block));
  return {{math::tanh(4 * noise[0]), math::sigmoid(8 * noise[1]), math::log(fabsf(noise[2])),
           noise[0] * noise[1] + noise[3]}};
}

std::vector<float> mixtures_from_a_kernel() {
  Exec const exec;
  DeviceMatrix<float> const values(labelled(exec, "yoke::test::values"), blocks, 4);
  Kokkos::parallel_for(
      "yoke::test::mixture", Range(exec, 0, blocks), KOKKOS_LAMBDA(Index block) {
        auto const four = mixture(block);
        for (int i = 0; i < 4; ++i) values(block, i) = four[i];
      });
  return to_host(exec, values);
}

TEST(SameBits, KernelsAndHostCodeAgree) {
  auto const values = mixtures_from_a_kernel();
  for (int i = 0; i < 4 * blocks; ++i) ASSERT_EQ(values[i], mixture(i / 4)[i % 4]) << i;
}

}  // namespace
}  // namespace yoke
