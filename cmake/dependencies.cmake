# As a hint, what quickstart built comes after CMAKE_PREFIX_PATH and before the system's packages.
set(built ${PROJECT_SOURCE_DIR}/.deps)

if(YOKE_BACKEND STREQUAL "openmp")
  find_package(Kokkos REQUIRED HINTS ${built}/kokkos)
  if(NOT "OPENMP" IN_LIST Kokkos_DEVICES OR "CUDA" IN_LIST Kokkos_DEVICES)
    message(FATAL_ERROR "The openmp backend needs a Kokkos with OpenMP and without CUDA, but "
      "${Kokkos_DIR} has ${Kokkos_DEVICES}. Run ./quickstart build, or set Kokkos_ROOT.")
  endif()
elseif(YOKE_BACKEND STREQUAL "cuda")
  find_package(Kokkos 4 REQUIRED)
  if(NOT "CUDA" IN_LIST Kokkos_DEVICES)
    message(FATAL_ERROR "The cuda backend needs a Kokkos with CUDA, but ${Kokkos_DIR} has "
      "${Kokkos_DEVICES}. Set Kokkos_ROOT.")
  endif()
else()
  message(FATAL_ERROR "YOKE_BACKEND is '${YOKE_BACKEND}'; it must be openmp or cuda")
endif()

# It must be the one that was built on this Kokkos, and so never the system's.
find_package(KokkosKernels REQUIRED HINTS ${Kokkos_DIR}/.. NO_CMAKE_SYSTEM_PATH
  NO_SYSTEM_ENVIRONMENT_PATH)

find_package(OpenMP REQUIRED COMPONENTS CXX)
if(YOKE_MPI)
  find_package(MPI 3 COMPONENTS C)
endif()
find_package(box2d 2.4 REQUIRED HINTS ${built}/box2d)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG 1.6.31 REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)
find_path(EXIF_INCLUDE_DIR libexif/exif-data.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
