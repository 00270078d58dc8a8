# Configures only if an installed Kokkos has the OpenMP backend.
cmake_minimum_required(VERSION 3.22)
project(find_kokkos CXX)
find_package(Kokkos REQUIRED)
if(NOT "OPENMP" IN_LIST Kokkos_DEVICES OR "CUDA" IN_LIST Kokkos_DEVICES)
  message(FATAL_ERROR "The installed Kokkos is not an OpenMP build")
endif()
