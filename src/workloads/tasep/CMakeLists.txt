yoke_module(tasep_host
  SOURCES config.cpp durations.cpp exact.cpp measure.cpp partition.cpp rates_file.cpp start.cpp
    stationarity.cpp statistics.cpp theory.cpp timeline.cpp
  PUBLIC yoke_run)

yoke_module(tasep_device SOURCES library.cpp simulation.cpp storage.cpp sweep.cpp teams.cpp
  PUBLIC yoke_tasep_host yoke_kokkos)
yoke_core_kernels(tasep_device cores.cpp)

yoke_module(tasep SOURCES results.cpp scene.cpp workload.cpp
  PUBLIC yoke_tasep_host)
target_link_libraries(yoke_tasep INTERFACE $<LINK_ONLY:yoke_tasep_device>)
yoke_embed(tasep scene.js)
