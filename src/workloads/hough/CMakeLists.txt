yoke_module(hough_space SOURCES config.cpp distinct.cpp outlines.cpp space.cpp spacing.cpp
  PUBLIC yoke_run)

yoke_module(hough_kernels
  SOURCES canny.cpp circles.cpp detector.cpp append_list.cpp gradient_circles.cpp lines.cpp points.cpp
    segments.cpp strokes.cpp vote_teams.cpp
  PUBLIC yoke_hough_space yoke_kokkos)
yoke_core_kernels(hough_kernels vote_cores.cpp)

yoke_module(hough SOURCES catalogue.cpp ink.cpp picture.cpp results.cpp workload.cpp
  PUBLIC yoke_hough_space)
target_link_libraries(yoke_hough INTERFACE $<LINK_ONLY:yoke_hough_kernels>)
yoke_embed(hough scene.js)
