yoke_module(wiring SOURCES renumber.cpp settings.cpp wiring.cpp wiring_stats.cpp PUBLIC yoke_io)

yoke_module(sparse
  SOURCES float_tiles.cpp network.cpp slice_lanes.cpp slices.cpp stepper.cpp tile_teams.cpp
    tiles.cpp
  PUBLIC yoke_wiring PRIVATE yoke_kokkos yoke_transfer)
if(YOKE_BACKEND STREQUAL "openmp")
  target_sources(yoke_sparse PRIVATE slice_cores.cpp)
  set_property(SOURCE slice_cores.cpp PROPERTY COMPILE_OPTIONS ${YOKE_WIDEST_VECTORS})
endif()
