yoke_module(evolve_device SOURCES device_controllers.cpp population.cpp
  PUBLIC yoke_io yoke_neural yoke_search yoke_transfer)

yoke_module(evolve
  SOURCES config.cpp drive.cpp evolution.cpp plan.cpp policy_file.cpp replay.cpp rollout.cpp
    verdict.cpp
  PUBLIC yoke_physics yoke_policy yoke_run)
# Linked without its compile options, which under CUDA would send these files through nvcc.
target_link_libraries(yoke_evolve INTERFACE $<LINK_ONLY:yoke_evolve_device>)
yoke_embed(evolve replay.js)
