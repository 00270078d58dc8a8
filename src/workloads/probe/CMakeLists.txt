yoke_module(probe_kernels
  SOURCES ceilings.cpp compaction.cpp launches.cpp products.cpp reads.cpp sums.cpp transfers.cpp
    trips.cpp
  PRIVATE yoke_neural Kokkos::kokkoskernels)
target_compile_options(yoke_probe_kernels PRIVATE ${YOKE_WIDEST_VECTORS})

yoke_module(probe SOURCES advice.cpp bench.cpp results.cpp workload.cpp PUBLIC yoke_run)
target_link_libraries(yoke_probe INTERFACE $<LINK_ONLY:yoke_probe_kernels>)
yoke_embed(probe scene.js)
