#pragma once

#include "core/kokkos_kernels.hpp"
#include "yoke/neural/wiring.hpp"

namespace yoke::neural {

// A network as a user of Kokkos Kernels would write it.
class SpmvNetwork {
 public:
  SpmvNetwork(Wiring const& wiring, std::vector<float> const& start)
      : values(copied(Exec(), "yoke::test::values", start)),
        sums_("yoke::test::sums", start.size()),
        matrix_("yoke::test::matrix", wiring.neurons(), wiring.neurons(), wiring.sources.size(),
                copied(Exec(), "yoke::test::weights", wiring.weights),
                copied(Exec(), "yoke::test::starts",
                       std::vector<int>(wiring.starts.begin(), wiring.starts.end())),
                copied(Exec(), "yoke::test::sources", wiring.sources)) {}

  void multiply() {
    KokkosSparse::spmv("N", 1.0F, matrix_, values, 0.0F, sums_);
    std::swap(values, sums_);
  }

  // In runs that a core vectorises.
  void apply_tanh() const {
    constexpr int run = device_is_host ? 1024 : 1;
    float* const value = values.data();
    int const count = values.extent_int(0);
    Kokkos::parallel_for(
        "yoke::test::tanh", Range(Exec(), 0, math::divide_up(count, run)),
        KOKKOS_LAMBDA(Index index) {
          int const first = static_cast<int>(index) * run;
          int const end = first + run < count ? first + run : count;
          for (int i = first; i < end; ++i) value[i] = math::tanh(value[i]);
        });
  }

  DeviceVector<float> values;

 private:
  DeviceVector<float> sums_;
  LibraryMatrix<float> matrix_;
};

}  // namespace yoke::neural
