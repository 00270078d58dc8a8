yoke_module(network
  SOURCES config.cpp edge_columns.cpp edge_list.cpp float_check.cpp name_collector.cpp names.cpp
    results.cpp spiking_config.cpp spiking_results.cpp spiking_workload.cpp start.cpp tables.cpp
    wiring_file.cpp wiring_keys.cpp workload.cpp
  PUBLIC yoke_run yoke_sparse yoke_spiking)
yoke_embed(network raster.js)
yoke_embed(network scene.js)
