yoke_module(solver SOURCES choice.cpp diagonals.cpp framer.cpp gmres.cpp library.cpp matrix.cpp
    methods.cpp product.cpp quantiles.cpp scaling.cpp solver.cpp structure.cpp system.cpp
  PUBLIC yoke_run PRIVATE yoke_kokkos Kokkos::kokkoskernels)
target_compile_options(yoke_solver PRIVATE ${YOKE_WIDEST_VECTORS})

yoke_module(solve SOURCES advice.cpp config.cpp present.cpp rhs_file.cpp workload.cpp
  PUBLIC yoke_solver)
yoke_embed(solve scene.js)
