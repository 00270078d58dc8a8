yoke_module(evolve
  SOURCES baseline_start.cpp case.cpp checkpoint.cpp evaluate.cpp film.cpp film_csv.cpp film_gif.cpp
    plan.cpp predictions.cpp replay.cpp results.cpp scene.cpp settings.cpp test_summary.cpp
    warm_start.cpp workload.cpp
  PUBLIC yoke_distributed)
yoke_embed(evolve scene.js)
yoke_embed(evolve screen.js)

yoke_module(scorer SOURCES scorer.cpp PUBLIC yoke_evolve yoke_host_arrays)
