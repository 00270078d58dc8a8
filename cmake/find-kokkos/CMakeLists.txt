# Configures only if an installed Kokkos has the OpenMP backend, and Kokkos Kernels.
cmake_minimum_required(VERSION 3.22)
project(find_kokkos CXX)
find_package(Kokkos REQUIRED)
include(../kokkos_devices.cmake)
yoke_kokkos_mismatch(openmp mismatch)
if(mismatch)
  message(FATAL_ERROR "${mismatch}")
endif()
find_package(KokkosKernels REQUIRED HINTS ${Kokkos_DIR}/.. NO_CMAKE_SYSTEM_PATH
  NO_SYSTEM_ENVIRONMENT_PATH)
