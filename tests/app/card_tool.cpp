// A library to preload, which makes the GPU report the limits of a smaller card. YOKE_CARD is the
// numbers of a row of tests/transfer/cards.txt. Kokkos and yoke take all their limits from this
// call.

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

// CUDA 12 renames the function with a macro.
#define YOKE_QUOTED(name) #name
#define YOKE_SYMBOL(name) YOKE_QUOTED(name)

extern "C" cudaError_t cudaGetDeviceProperties(cudaDeviceProp* card, int device) {
  auto* const real = reinterpret_cast<decltype(&cudaGetDeviceProperties)>(
      dlsym(RTLD_NEXT, YOKE_SYMBOL(cudaGetDeviceProperties)));
  cudaError_t const status = real(card, device);
  int capability = 0, threads = 0, blocks = 0, kilobytes = 0, multiprocessors = 0;
  if (std::sscanf(std::getenv("YOKE_CARD"), "%d %d %d %d %d", &capability, &threads, &blocks,
                  &kilobytes, &multiprocessors) != 5)
    std::abort();
  // A capability of 0 keeps the card's own, which the kernels were compiled for.
  if (capability > 0) {
    card->major = capability / 10;
    card->minor = capability % 10;
  }
  card->maxThreadsPerMultiProcessor = std::min(card->maxThreadsPerMultiProcessor, threads);
  card->maxBlocksPerMultiProcessor = std::min(card->maxBlocksPerMultiProcessor, blocks);
  card->sharedMemPerMultiprocessor =
      std::min<std::size_t>(card->sharedMemPerMultiprocessor, 1024 * kilobytes);
  card->sharedMemPerBlockOptin =
      std::min(card->sharedMemPerBlockOptin, card->sharedMemPerMultiprocessor - 1024);
  card->multiProcessorCount = std::min(card->multiProcessorCount, multiprocessors);
  return status;
}
