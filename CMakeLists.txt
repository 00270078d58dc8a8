cmake_minimum_required(VERSION 3.22)
project(yoke VERSION 0.1.0 LANGUAGES C CXX)  # FindHDF5 needs C.

set(YOKE_BACKEND openmp CACHE STRING "Where kernels run: openmp or cuda")
set(YOKE_ARCH native CACHE STRING "Host target for -march; name one for a binary that travels")
option(YOKE_CHECKED "Bounds checks and sanitizers" OFF)
option(YOKE_WERROR "Treat warnings as errors" OFF)
option(YOKE_TESTS "Build the tests" ON)
option(YOKE_BENCHMARKS "Build the benchmarks" ON)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

add_subdirectory(src)
if(YOKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(YOKE_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
