yoke_module(engines
  SOURCES batched/blueprint.cpp batched/task.cpp box2d/episode.cpp box2d/objects.cpp box2d/task.cpp
    external.cpp randomized_task.cpp recorded/lag_model.cpp recorded/log_columns.cpp
    recorded/readings.cpp recorded/recording.cpp recorded/recording_settings.cpp
    recorded/row_order.cpp recorded/windows.cpp
  PUBLIC yoke_model PRIVATE box2d::box2d nlohmann_json::nlohmann_json)
# The library's own b2_version says 2.4.0 in 2.4.1.
set_property(SOURCE box2d/task.cpp PROPERTY COMPILE_DEFINITIONS
  YOKE_BOX2D_VERSION="${box2d_VERSION}")
# Vectors wider than the host's registers never cross between files.
set_property(SOURCE batched/blueprint.cpp batched/task.cpp PROPERTY COMPILE_OPTIONS -Wno-psabi)
