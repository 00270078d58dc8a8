#include <cuda_runtime.h>

#include <stdexcept>

#include "yoke/transfer/device.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::transfer {
namespace {

void expect_success(cudaError_t status, char const* what) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string(what) + ": " + cudaGetErrorString(status));
}

std::shared_ptr<void> create_stream() {
  cudaStream_t stream = nullptr;
  expect_success(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking),
                 "cannot create a CUDA stream");
  return {stream, [](cudaStream_t owned) { cudaStreamDestroy(owned); }};
}

// Kokkos calls cudaMalloc at every team launch for as long as an instance's pool of level 1
// scratch is empty. One launch that asks for some ends that.
void fill_scratch_pool(Exec const& exec) {
  Kokkos::parallel_for("yoke::transfer::fill_scratch_pool",
                       Teams(exec, 1, 32).set_scratch_size(1, Kokkos::PerTeam(64)),
                       KOKKOS_LAMBDA(Team const&){});
  exec.fence();  // A failure should show here, not in the first real kernel.
}

}  // namespace

std::optional<std::string> missing_device() {
  int count = 0;
  cudaError_t const status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) return std::nullopt;
  return std::string("this is the CUDA build and it finds no usable GPU: ") +
         cudaGetErrorString(status) + " (the openmp build needs none)";
}

std::string device_name() {
  int device = 0;
  cudaDeviceProp properties{};
  expect_success(cudaGetDevice(&device), "cannot query the GPU");
  expect_success(cudaGetDeviceProperties(&properties, device), "cannot query the GPU");
  return properties.name;
}

int multiprocessors() { return Exec().cuda_device_prop().multiProcessorCount; }

double free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  expect_success(cudaMemGetInfo(&free, &total), "cannot query the GPU's memory");
  return static_cast<double>(free);
}

bool device_shares_host_memory() { return false; }

Stream::Stream() : handle_(create_stream()), exec_(static_cast<cudaStream_t>(handle_.get())) {
  fill_scratch_pool(exec_);
}

bool Stream::idle() const {
  cudaError_t const status = cudaStreamQuery(exec_.cuda_stream());
  if (status != cudaErrorNotReady) expect_success(status, "the GPU failed");
  return status == cudaSuccess;
}

void check_launches() {
  cudaError_t const status = cudaGetLastError();
  if (status != cudaErrorNotReady) expect_success(status, "the GPU refused a kernel");
}

}  // namespace yoke::transfer
