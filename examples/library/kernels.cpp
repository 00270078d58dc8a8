// Calls three of yoke's kernels on views that this program fills and reads with its own.
#include <yoke/neural/sparse_kernels.hpp>
#include <yoke/workloads/hough_kernels.hpp>
#include <yoke/workloads/tasep_kernels.hpp>

#include <cstdio>

using yoke::DeviceMatrix;
using yoke::DeviceVector;
using yoke::Exec;
using yoke::Index;
using yoke::Range;

// An edge map with one horizontal line.
void find_a_line(Exec const& exec) {
  DeviceMatrix<std::uint8_t> const edges("edges", 100, 200);
  Kokkos::parallel_for(
      "draw", Range(exec, 0, 200), KOKKOS_LAMBDA(Index x) { edges(37, x) = 1; });
  auto const lines =
      yoke::hough::LineFinder(exec, 200, 100, yoke::hough::LineSettings()).find(edges);
  std::printf("line %g %g %d\n", lines.at(0).rho, lines.at(0).theta, lines.at(0).votes);
}

// A ring, in which each neuron takes the value of the one before.
void pass_a_pulse(Exec const& exec) {
  constexpr int neurons = 1000;
  DeviceVector<std::int64_t> const starts("starts", neurons + 1);
  DeviceVector<int> const sources("sources", neurons);
  DeviceVector<float> const weights("weights", neurons);
  DeviceVector<float> const values("values", neurons);
  Kokkos::parallel_for(
      "wire", Range(exec, 0, neurons), KOKKOS_LAMBDA(Index i) {
        starts(i + 1) = i + 1;
        sources(i) = static_cast<int>((i + neurons - 1) % neurons);
        weights(i) = 1;
        values(i) = i == 0 ? 0.5F : 0;
      });
  yoke::neural::SparseKernel(exec, starts, sources, weights).advance(exec, values, 5);
  std::printf("pulse %g\n", yoke::to_host(exec, values).at(5));
}

// A jam in the first half of each lattice dissolves into the maximal current.
void dissolve_a_jam(Exec const& exec) {
  yoke::tasep::Model model;
  model.sites = 1000;
  model.replicas = 64;
  model.alphas = model.betas = {0};
  model.time = 400;
  DeviceMatrix<std::uint8_t> const occupied("occupied", model.replicas, model.sites);
  Kokkos::parallel_for(
      "jam", Range(exec, 0, Index{64} * 500),
      KOKKOS_LAMBDA(Index i) { occupied(i / 500, i % 500) = 1; });
  yoke::tasep::advance(exec, occupied, model);
  int passed = 0;
  Kokkos::parallel_reduce(
      "count", Range(exec, 0, Index{64} * 500),
      KOKKOS_LAMBDA(Index i, int& sum) { sum += occupied(i / 500, 500 + i % 500); }, passed);
  std::printf("current %g\n", passed / model.time / model.replicas);
}

int main(int argc, char** argv) {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  Exec const exec;
  find_a_line(exec);
  pass_a_pulse(exec);
  dissolve_a_jam(exec);
}
