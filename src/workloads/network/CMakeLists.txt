yoke_module(network
  SOURCES config.cpp edge_columns.cpp edge_list.cpp float_check.cpp name_collector.cpp names.cpp
    results.cpp start.cpp tables.cpp wiring_file.cpp workload.cpp
  PUBLIC yoke_run yoke_sparse)
yoke_embed(network scene.js)
