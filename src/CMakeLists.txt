yoke_module(core SOURCES core/digest.cpp core/estimate.cpp core/threads.cpp
  PUBLIC OpenMP::OpenMP_CXX)
yoke_module(runtime SOURCES core/bins.cpp core/runtime.cpp
  PUBLIC yoke_core PRIVATE yoke_kokkos)

yoke_module(transfer SOURCES transfer/host.cpp transfer/occupancy.cpp transfer/pipeline.cpp
  transfer/ring.cpp transfer/${YOKE_BACKEND}.cpp PUBLIC yoke_runtime PRIVATE yoke_kokkos)

yoke_module(io
  SOURCES io/checkpoint.cpp io/csv.cpp io/csv_cells.cpp io/csv_layout.cpp io/deck.cpp
    io/deck_defaults.cpp io/deck_parsing.cpp
    io/deck_tables.cpp io/deck_values.cpp io/files.cpp io/frame_store.cpp io/hdf5_reader.cpp io/hdf5_writer.cpp
    io/headings.cpp io/matrix.cpp io/matrix_market.cpp io/lines.cpp
    io/live_input.cpp io/process.cpp io/signed_file.cpp io/table.cpp io/text.cpp
    io/timestamps.cpp io/words.cpp
  PUBLIC yoke_core PRIVATE HDF5::HDF5 tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_sources(yoke_io PRIVATE io/image.cpp io/image_bmp.cpp io/image_jpeg.cpp io/image_png.cpp
  io/image_pnm.cpp io/image_tiff.cpp io/raster.cpp io/stb.cpp io/canvas.cpp io/gif.cpp)
target_link_libraries(yoke_io PRIVATE GIF::GIF JPEG::JPEG PNG::PNG TIFF::TIFF ${EXIF_LIBRARY})
target_include_directories(yoke_io SYSTEM PRIVATE ${EXIF_INCLUDE_DIR} ${STB_INCLUDE_DIR})
# Its JPEG writer shifts negative numbers, which would stop the debug build.
set_property(SOURCE io/stb.cpp PROPERTY COMPILE_OPTIONS -w -fno-sanitize=shift-base)

yoke_module(policy
  SOURCES neural/policy.cpp neural/shape.cpp neural/deploy/drive.cpp neural/deploy/policy_file.cpp
    neural/deploy/policy_header.cpp neural/deploy/sensor_lines.cpp
  PUBLIC yoke_io PRIVATE nlohmann_json::nlohmann_json)
yoke_embed(policy neural/deploy/policy.h.in)
yoke_module(neural
  SOURCES neural/batch_launcher.cpp neural/persistent_kernel.cpp neural/series.cpp neural/slots.cpp
    neural/teams.cpp
  PUBLIC yoke_policy yoke_transfer yoke_kokkos)

add_subdirectory(neural/sparse)
yoke_module(spiking SOURCES neural/spiking.cpp PUBLIC yoke_transfer PRIVATE yoke_kokkos)
yoke_module(brains SOURCES neural/brains.cpp PUBLIC yoke_runtime yoke_kokkos)

yoke_module(collision SOURCES collision/cells.cpp collision/grid.cpp
  PUBLIC yoke_runtime yoke_kokkos)

yoke_module(search
  SOURCES search/centred_ranks.cpp search/cma.cpp search/cma_mae.cpp search/diagonal_cma.cpp
    search/elites.cpp search/es.cpp search/full_cma.cpp search/ga.cpp search/genes.cpp
    search/map_elites.cpp search/pgpe.cpp search/rank.cpp
  PUBLIC yoke_runtime yoke_kokkos)

add_subdirectory(model)
add_subdirectory(engines)
add_subdirectory(evolution)

yoke_module(run
  SOURCES run/compare.cpp run/deadline.cpp run/driver.cpp run/folder.cpp run/folder_lock.cpp
    run/folder_writer.cpp run/grid.cpp run/job.cpp run/launcher.cpp run/loop.cpp
    run/loop_results.cpp run/manifest.cpp run/overlay.cpp run/page.cpp run/progress_line.cpp
    run/provenance.cpp run/ranks.cpp run/report.cpp run/sweep.cpp run/sweep_results.cpp
  PUBLIC yoke_io yoke_transfer nlohmann_json::nlohmann_json)
if(MPI_C_FOUND)
  # Only this file gets MPI's flags, so that a wheel without MPI reuses all the others.
  add_library(yoke_mpi OBJECT run/mpi.cpp)
  target_link_libraries(yoke_mpi PRIVATE yoke_io yoke_transfer nlohmann_json::nlohmann_json MPI::MPI_C)
  target_compile_definitions(yoke_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  target_sources(yoke_run PRIVATE $<TARGET_OBJECTS:yoke_mpi>)
  target_link_libraries(yoke_run INTERFACE $<LINK_ONLY:MPI::MPI_C>)
else()
  target_sources(yoke_run PRIVATE run/no_mpi.cpp)
endif()
yoke_embed(run run/overlay.js)
yoke_embed(run run/page.css)
yoke_embed(run run/page.js)
yoke_embed(run run/report.js)
add_custom_target(yoke_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
    -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/run/commit.inc -P ${PROJECT_SOURCE_DIR}/cmake/commit.cmake
  BYPRODUCTS run/commit.inc)
add_dependencies(yoke_run yoke_commit)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX "^-W")
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${options}
  ${YOKE_EXACT_ARITHMETIC})
set_property(SOURCE run/provenance.cpp app/main.cpp PROPERTY COMPILE_DEFINITIONS
  YOKE_VERSION="${PROJECT_VERSION}" YOKE_FLAGS="${flags}"
  YOKE_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, -march=${YOKE_ARCH}")

yoke_module(distributed SOURCES run/distributed_evaluator.cpp PUBLIC yoke_evolution yoke_run)

add_subdirectory(workloads/evolve)
add_subdirectory(workloads/hough)
add_subdirectory(workloads/life)
add_subdirectory(workloads/network)
add_subdirectory(workloads/probe)
add_subdirectory(workloads/solve)
add_subdirectory(workloads/tasep)

# These are most of a first build. Their files include the same large headers.
foreach(module engines evolution_host evolve io model policy run search)
  if(YOKE_UNITY AND NOT (module STREQUAL "search" AND YOKE_BACKEND STREQUAL "cuda"))
    set_target_properties(yoke_${module} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  endif()
endforeach()

# All that the installed headers declare.
add_library(yoke_library INTERFACE)
add_library(yoke::yoke ALIAS yoke_library)
target_link_libraries(yoke_library INTERFACE yoke_brains yoke_collision yoke_evolve yoke_hough
  yoke_kokkos yoke_life yoke_network yoke_neural yoke_probe yoke_search yoke_solve yoke_tasep
  yoke_vector_env)

# The tests and benchmarks set their process up as the program does.
add_library(yoke_process STATIC app/process.cpp)
target_link_libraries(yoke_process PUBLIC yoke_transfer)

add_library(yoke_workloads STATIC app/workloads.cpp)
target_link_libraries(yoke_workloads PUBLIC yoke_evolve)
if(YOKE_EVOLVE_ONLY)
  target_compile_definitions(yoke_workloads PRIVATE YOKE_EVOLVE_ONLY)
else()
  target_link_libraries(yoke_workloads PUBLIC yoke_hough yoke_life yoke_network yoke_probe
    yoke_solve yoke_tasep)
endif()

add_executable(yoke app/commands.cpp app/main.cpp app/policy_commands.cpp)
target_link_libraries(yoke PRIVATE yoke_process yoke_workloads CLI11::CLI11)

# These run no inner loop, and compile a third sooner so.
foreach(target yoke yoke_run)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

if(YOKE_BINDINGS)
  add_subdirectory(python)
endif()
