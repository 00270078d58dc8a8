yoke_module(tasep_start SOURCES start.cpp tiles.cpp timeline.cpp PUBLIC yoke_run)

yoke_module(tasep_device SOURCES simulation.cpp sweep.cpp teams.cpp
  PUBLIC yoke_tasep_start yoke_kokkos)
if(YOKE_BACKEND STREQUAL "openmp")
  target_sources(yoke_tasep_device PRIVATE cores.cpp)
  set_property(SOURCE cores.cpp PROPERTY COMPILE_OPTIONS ${YOKE_WIDEST_VECTORS})
endif()

yoke_module(tasep
  SOURCES average.cpp config.cpp exact.cpp measure.cpp present.cpp rates_file.cpp scene.cpp
    stationarity.cpp workload.cpp
  PUBLIC yoke_tasep_start)
target_link_libraries(yoke_tasep INTERFACE $<LINK_ONLY:yoke_tasep_device>)
yoke_embed(tasep scene.js)
