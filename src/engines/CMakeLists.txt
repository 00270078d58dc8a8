yoke_module(engines
  SOURCES box2d/episode.cpp box2d/lockstep.cpp box2d/objects.cpp box2d/task.cpp external.cpp
    randomized_task.cpp recorded/log_columns.cpp recorded/readings.cpp recorded/recording.cpp
    recorded/recording_settings.cpp recorded/row_order.cpp recorded/windows.cpp
  PUBLIC yoke_model PRIVATE box2d::box2d nlohmann_json::nlohmann_json)
# The library's own b2_version says 2.4.0 in 2.4.1.
set_property(SOURCE box2d/task.cpp PROPERTY COMPILE_DEFINITIONS
  YOKE_BOX2D_VERSION="${box2d_VERSION}")
get_target_property(box2d_headers box2d::box2d INTERFACE_INCLUDE_DIRECTORIES)
if(EXISTS "${box2d_headers}/box2d/b2_yoke.h")
  target_sources(yoke_engines PRIVATE box2d/lane_solver.cpp)
endif()
