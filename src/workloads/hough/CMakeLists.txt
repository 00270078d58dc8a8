yoke_module(hough_space SOURCES config.cpp distinct.cpp outlines.cpp space.cpp spacing.cpp
  PUBLIC yoke_run)

yoke_module(hough_kernels
  SOURCES canny.cpp circles.cpp detector.cpp append_list.cpp gradient_circles.cpp lines.cpp points.cpp
    segments.cpp strokes.cpp vote_teams.cpp
  PUBLIC yoke_hough_space yoke_kokkos)
if(YOKE_BACKEND STREQUAL "openmp")
  target_sources(yoke_hough_kernels PRIVATE vote_cores.cpp)
  set_property(SOURCE vote_cores.cpp PROPERTY COMPILE_OPTIONS ${YOKE_WIDEST_VECTORS})
endif()

yoke_module(hough SOURCES catalogue.cpp ink.cpp results.cpp workload.cpp
  PUBLIC yoke_hough_space)
target_link_libraries(yoke_hough INTERFACE $<LINK_ONLY:yoke_hough_kernels>)
yoke_embed(hough scene.js)
