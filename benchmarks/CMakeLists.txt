find_package(benchmark REQUIRED)
include_directories(${PROJECT_SOURCE_DIR}/tests)

# Apart, because under CUDA these files go through nvcc.
add_library(yoke_kernel_benchmarks OBJECT collision/pairs.cpp neural/round_trip.cpp
  neural/spmv.cpp search/searches.cpp workloads/evolve/generation.cpp workloads/evolve/scene.cpp
  workloads/hough/lines.cpp)
target_link_libraries(yoke_kernel_benchmarks PRIVATE yoke_collision yoke_hough_kernels yoke_neural
  yoke_search yoke_transfer benchmark::benchmark Kokkos::kokkoskernels)

add_executable(yoke_benchmarks main.cpp $<TARGET_OBJECTS:yoke_kernel_benchmarks>
  neural/sparse.cpp workloads/evolve/batched.cpp workloads/evolve/shard.cpp workloads/life/steps.cpp
  workloads/solve/iterations.cpp workloads/solve/streaming.cpp workloads/tasep/hops.cpp)
target_link_libraries(yoke_benchmarks PRIVATE yoke_evolve yoke_hough yoke_life yoke_process
  yoke_solve yoke_sparse yoke_tasep benchmark::benchmark)
