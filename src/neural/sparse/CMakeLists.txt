yoke_module(wiring SOURCES renumber.cpp settings.cpp wiring.cpp wiring_stats.cpp PUBLIC yoke_io)

yoke_module(sparse
  SOURCES bins.cpp float_tiles.cpp network.cpp slice_lanes.cpp slices.cpp stepper.cpp tile_teams.cpp
    tiles.cpp
  PUBLIC yoke_wiring PRIVATE yoke_kokkos yoke_transfer)
yoke_core_kernels(sparse slice_cores.cpp)
