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
