yoke_module(evolution_host
  SOURCES config.cpp history.cpp matching.cpp rollout.cpp score.cpp statistics.cpp training.cpp
  PUBLIC yoke_engines yoke_policy)
# It is linked without its compile options, which under CUDA would send these files through nvcc.
target_link_libraries(yoke_evolution_host INTERFACE $<LINK_ONLY:yoke_neural>)

yoke_module(evolution
  SOURCES device_inference.cpp evolution.cpp fused_evaluator.cpp fused_rollout.cpp
    recorded_evaluator.cpp stepped_evaluator.cpp
  PUBLIC yoke_evolution_host PRIVATE yoke_neural yoke_search)
# Vectors wider than the host's registers never cross between files.
set_property(SOURCE fused_evaluator.cpp fused_rollout.cpp PROPERTY COMPILE_OPTIONS -Wno-psabi)

# These are apart, since the program does without them.
yoke_module(host_arrays SOURCES host_arrays.cpp PUBLIC yoke_evolution PRIVATE yoke_search)
yoke_module(gpu_env SOURCES gpu_env.cpp PUBLIC yoke_engines yoke_transfer PRIVATE yoke_kokkos)
yoke_module(vector_env SOURCES core_env.cpp vector_env.cpp PUBLIC yoke_gpu_env)
target_link_libraries(yoke_gpu_env INTERFACE $<LINK_ONLY:yoke_vector_env>)
set_property(SOURCE core_env.cpp gpu_env.cpp vector_env.cpp PROPERTY COMPILE_OPTIONS -Wno-psabi)
