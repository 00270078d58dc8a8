cmake_minimum_required(VERSION 3.22)
project(yoke VERSION 0.2.0 LANGUAGES C CXX)  # FindHDF5 needs C.

set(YOKE_BACKEND openmp CACHE STRING "Where kernels run: openmp or cuda")
set(YOKE_ARCH native CACHE STRING "Host target for -march; name one for a binary that travels")
option(YOKE_EVOLVE_ONLY "Leave the other workloads out of the program" OFF)
option(YOKE_UNITY "Compile some modules' files together, which is quicker from nothing" ON)
option(YOKE_CHECKED "Bounds checks and sanitizers" OFF)
option(YOKE_WERROR "Treat warnings as errors" OFF)
option(YOKE_MPI "Use MPI, if it is installed" ON)
option(YOKE_BINDINGS "Build the module for Python, as pip does" OFF)
option(YOKE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(YOKE_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # So that a shared library can hold yoke.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
set(YOKE_PRIVATE_LIBDIR ${CMAKE_INSTALL_LIBDIR}/yoke)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)
include_directories(src)  # Modules share their private headers, which are not installed.

add_subdirectory(src)
include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
if(YOKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(YOKE_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
