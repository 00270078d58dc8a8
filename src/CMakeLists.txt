yoke_module(core SOURCES core/digest.cpp core/stop.cpp core/threads.cpp PUBLIC OpenMP::OpenMP_CXX)
yoke_module(runtime SOURCES core/bins.cpp core/runtime.cpp PUBLIC yoke_core PRIVATE yoke_kokkos)

yoke_module(transfer SOURCES transfer/host.cpp transfer/pipeline.cpp transfer/ring.cpp
  transfer/${YOKE_BACKEND}.cpp PUBLIC yoke_runtime PRIVATE yoke_kokkos)

yoke_module(io
  SOURCES io/checkpoint.cpp io/csv.cpp io/deck.cpp io/deck_parsing.cpp io/deck_tables.cpp
    io/files.cpp io/frame_store.cpp io/hdf5.cpp io/image.cpp io/image_header.cpp
    io/matrix.cpp io/matrix_market.cpp io/lines.cpp io/live_input.cpp io/process.cpp io/stb.cpp
    io/table.cpp io/text.cpp io/words.cpp
  PUBLIC yoke_core PRIVATE HDF5::HDF5 tomlplusplus::tomlplusplus)
target_include_directories(yoke_io SYSTEM PRIVATE ${STB_INCLUDE_DIR})
# Its JPEG writer shifts negative numbers, which would stop the debug build.
set_property(SOURCE io/stb.cpp PROPERTY COMPILE_OPTIONS -w -fno-sanitize=shift-base)

yoke_module(physics
  SOURCES physics/anatomy.cpp physics/creature_deck.cpp physics/creature_files.cpp
    physics/creature_task.cpp physics/drawing.cpp physics/figure.cpp physics/lockstep.cpp
    physics/parts_deck.cpp physics/skeleton.cpp physics/terrain.cpp physics/variation.cpp
  PUBLIC yoke_io PRIVATE box2d::box2d)
foreach(creature car cartpole hardcore hopper quadruped walker worm)
  yoke_embed(physics ${PROJECT_SOURCE_DIR}/inputs/creatures/${creature}.toml)
endforeach()
# The library's own b2_version says 2.4.0 in 2.4.1.
set_property(SOURCE physics/creature_task.cpp PROPERTY COMPILE_DEFINITIONS
  YOKE_BOX2D_VERSION="${box2d_VERSION}")
get_target_property(box2d_headers box2d::box2d INTERFACE_INCLUDE_DIRECTORIES)
if(EXISTS "${box2d_headers}/box2d/b2_yoke.h")
  target_sources(yoke_physics PRIVATE physics/lane_solver.cpp)
endif()

yoke_module(policy SOURCES neural/policy.cpp neural/shape.cpp PUBLIC yoke_core)
yoke_module(neural
  SOURCES neural/courier.cpp neural/normaliser.cpp neural/resident.cpp neural/series.cpp
    neural/slots.cpp neural/teams.cpp
  PUBLIC yoke_policy yoke_transfer yoke_kokkos)

add_subdirectory(neural/sparse)
yoke_module(brains SOURCES neural/brains.cpp PUBLIC yoke_runtime yoke_kokkos)

yoke_module(collision SOURCES collision/cells.cpp collision/grid.cpp
  PUBLIC yoke_runtime yoke_kokkos)

yoke_module(search
  SOURCES search/archive.cpp search/cma.cpp search/es.cpp search/ga.cpp search/genes.cpp
    search/rank.cpp
  PUBLIC yoke_runtime yoke_kokkos)

yoke_module(run
  SOURCES run/compare.cpp run/driver.cpp run/folder.cpp run/job.cpp run/progress_line.cpp
    run/provenance.cpp run/report.cpp
  PUBLIC yoke_io yoke_transfer nlohmann_json::nlohmann_json)
yoke_embed(run run/report.css)
yoke_embed(run run/report.js)
add_custom_target(yoke_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
    -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/run/commit.inc -P ${PROJECT_SOURCE_DIR}/cmake/commit.cmake
  BYPRODUCTS run/commit.inc)
add_dependencies(yoke_run yoke_commit)
set_property(SOURCE run/provenance.cpp app/main.cpp PROPERTY COMPILE_DEFINITIONS
  YOKE_VERSION="${PROJECT_VERSION}"
  YOKE_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, -march=${YOKE_ARCH}")

add_subdirectory(workloads/evolve)
add_subdirectory(workloads/hough)
add_subdirectory(workloads/life)
add_subdirectory(workloads/network)
add_subdirectory(workloads/probe)
add_subdirectory(workloads/solve)
add_subdirectory(workloads/tasep)

add_executable(yoke app/commands.cpp app/main.cpp app/policy_commands.cpp)
target_link_libraries(yoke PRIVATE yoke_evolve yoke_hough yoke_life yoke_network yoke_probe
  yoke_solve yoke_tasep CLI11::CLI11)
