yoke_module(evolution_host SOURCES config.cpp matching.cpp rollout.cpp score.cpp statistics.cpp
  PUBLIC yoke_engines yoke_policy)
# It is linked without its compile options, which under CUDA would send these files through nvcc.
target_link_libraries(yoke_evolution_host INTERFACE $<LINK_ONLY:yoke_neural>)

yoke_module(evolution
  SOURCES device_inference.cpp evolution.cpp recorded_evaluator.cpp stepped_evaluator.cpp
  PUBLIC yoke_evolution_host PRIVATE yoke_neural yoke_search)
