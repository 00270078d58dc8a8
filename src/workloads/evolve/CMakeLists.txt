yoke_module(recording
  SOURCES log_columns.cpp missing_values.cpp readings.cpp recording.cpp recording_settings.cpp
    row_order.cpp windows.cpp
  PUBLIC yoke_io)

yoke_module(evolve_device SOURCES device_controllers.cpp niches.cpp population.cpp
  PUBLIC yoke_io yoke_neural yoke_recording yoke_search yoke_transfer)

yoke_module(evolve
  SOURCES config.cpp dealer.cpp drive.cpp evaluate.cpp evolution.cpp external.cpp founders.cpp
    labels.cpp lineage.cpp plan.cpp policy_file.cpp policy_header.cpp predictions.cpp replay.cpp
    rollout.cpp score.cpp sensor_lines.cpp setup.cpp source.cpp test_summary.cpp verdict.cpp
  PUBLIC yoke_physics yoke_policy yoke_recording yoke_run)
# Linked without its compile options, which under CUDA would send these files through nvcc.
target_link_libraries(yoke_evolve INTERFACE $<LINK_ONLY:yoke_evolve_device>)
yoke_embed(evolve policy.h.in)
yoke_embed(evolve replay.js)
