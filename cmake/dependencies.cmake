# As a hint, what quickstart built comes after CMAKE_PREFIX_PATH and before the system's packages.
set(built ${PROJECT_SOURCE_DIR}/.deps)

function(yoke_refuse)
  string(JOIN "" reason ${ARGV})
  message(FATAL_ERROR "${reason} docs/building.md lists what yoke builds with.")
endfunction()

if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
      AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 14))
  yoke_refuse("The compiler is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, and the same "
    "bits need GCC 12 or Clang 14, or later. Set CXX, or use environment.yml.")
endif()

# pip builds in a fresh copy of the sources, where nobody could have run quickstart.
if(SKBUILD AND NOT EXISTS ${built} AND EXISTS /etc/debian_version AND NOT box2d_ROOT
    AND NOT EXISTS "$ENV{CONDA_PREFIX}/include/box2d")
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/build-dependencies COMMAND_ERROR_IS_FATAL ANY)
endif()

if(YOKE_BACKEND STREQUAL "openmp")
  find_package(Kokkos REQUIRED HINTS ${built}/kokkos)
  set(oldest_kokkos 3.4)
elseif(YOKE_BACKEND STREQUAL "cuda")
  find_package(Kokkos REQUIRED)
  set(oldest_kokkos 4.6)
else()
  yoke_refuse("YOKE_BACKEND is '${YOKE_BACKEND}', and must be openmp or cuda.")
endif()
include(${CMAKE_CURRENT_LIST_DIR}/kokkos_devices.cmake)
yoke_kokkos_mismatch(${YOKE_BACKEND} mismatch)
if(mismatch)
  yoke_refuse("${mismatch} Set Kokkos_ROOT to another, or run ./quickstart build.")
endif()
if(Kokkos_VERSION VERSION_LESS oldest_kokkos OR Kokkos_VERSION VERSION_GREATER_EQUAL 6)
  yoke_refuse("${Kokkos_DIR} is Kokkos ${Kokkos_VERSION}, and the ${YOKE_BACKEND} backend needs "
    "${oldest_kokkos} to 5. Set Kokkos_ROOT to another.")
endif()
if(YOKE_BACKEND STREQUAL "cuda")
  find_package(CUDAToolkit 12 REQUIRED)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13 AND Kokkos_VERSION VERSION_LESS 4.7.1)
    yoke_refuse("Kokkos ${Kokkos_VERSION} does not compile with CUDA ${CUDAToolkit_VERSION}. Use "
      "Kokkos 4.7.01 or later, or CUDA 12.")
  endif()
endif()
if(Kokkos_VERSION VERSION_GREATER_EQUAL 5)
  set(CMAKE_CXX_STANDARD 20)
endif()

# It must be the one that was built on this Kokkos, and so never the system's.
find_package(KokkosKernels REQUIRED HINTS ${Kokkos_DIR}/.. NO_CMAKE_SYSTEM_PATH
  NO_SYSTEM_ENVIRONMENT_PATH)

find_package(OpenMP REQUIRED COMPONENTS CXX)
if(YOKE_MPI)
  find_package(MPI 3 COMPONENTS C)
endif()
find_package(box2d 2.4.1 REQUIRED HINTS ${built}/box2d)
if(box2d_VERSION VERSION_GREATER 2.4.1)
  yoke_refuse("${box2d_DIR} is Box2D ${box2d_VERSION}, whose physics differs from that of 2.4.1. "
    "Build that one with scripts/build-dependencies.")
endif()
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
# Earlier ones cannot be told to leave files unlocked.
if(HDF5_VERSION VERSION_LESS 1.10.7 OR HDF5_VERSION VERSION_EQUAL 1.12.0)
  yoke_refuse("HDF5 is ${HDF5_VERSION}, and must be 1.10.7, 1.12.1 or later. Set HDF5_ROOT.")
endif()
find_package(nlohmann_json 3.11 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h HINTS ${built}/headers REQUIRED)
find_package(GIF 5.1 REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG 1.6.31 REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)
find_path(EXIF_INCLUDE_DIR libexif/exif-data.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h HINTS ${built}/headers PATH_SUFFIXES stb REQUIRED)
