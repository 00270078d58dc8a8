yoke_module(evolve
  SOURCES baseline_start.cpp checkpoint.cpp evaluate.cpp plan.cpp predictions.cpp replay.cpp
    results.cpp settings.cpp test_summary.cpp warm_start.cpp workload.cpp
  PUBLIC yoke_distributed)
yoke_embed(evolve replay.js)
