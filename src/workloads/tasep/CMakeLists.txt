yoke_module(tasep_host
  SOURCES config.cpp durations.cpp event_tiles.cpp exact.cpp gene_files.cpp measure.cpp method.cpp
    partition.cpp site_files.cpp start.cpp stationarity.cpp statistics.cpp theory.cpp time_keys.cpp timeline.cpp
  PUBLIC yoke_run)

yoke_module(tasep_device SOURCES bookkeeping.cpp event_pass.cpp event_simulation.cpp library.cpp
    simulation.cpp storage.cpp sweep.cpp teams.cpp
  PUBLIC yoke_tasep_host yoke_kokkos)
yoke_core_kernels(tasep_device cores.cpp)

yoke_module(tasep SOURCES gene_results.cpp results.cpp scene.cpp watch.cpp workload.cpp
  PUBLIC yoke_tasep_host)
target_link_libraries(yoke_tasep INTERFACE $<LINK_ONLY:yoke_tasep_device>)
yoke_embed(tasep genes.js)
yoke_embed(tasep scene.js)
