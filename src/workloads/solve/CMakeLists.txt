yoke_module(solver SOURCES diagonals.cpp framer.cpp library.cpp matrix.cpp methods.cpp quantiles.cpp
    solver.cpp system.cpp
  PUBLIC yoke_run PRIVATE yoke_kokkos Kokkos::kokkoskernels)
target_compile_options(yoke_solver PRIVATE ${YOKE_WIDEST_VECTORS})

yoke_module(solve SOURCES config.cpp present.cpp rhs_file.cpp workload.cpp PUBLIC yoke_solver)
yoke_embed(solve scene.js)
