# Configures only if an installed Kokkos has the OpenMP backend, and Kokkos Kernels.
cmake_minimum_required(VERSION 3.22)
project(find_kokkos CXX)
find_package(Kokkos REQUIRED)
if(NOT "OPENMP" IN_LIST Kokkos_DEVICES OR "CUDA" IN_LIST Kokkos_DEVICES)
  message(FATAL_ERROR "The installed Kokkos is not an OpenMP build")
endif()
find_package(KokkosKernels REQUIRED HINTS ${Kokkos_DIR}/.. NO_CMAKE_SYSTEM_PATH
  NO_SYSTEM_ENVIRONMENT_PATH)
