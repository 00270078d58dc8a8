yoke_module(solver_settings SOURCES settings.cpp PUBLIC yoke_run)

yoke_module(solver SOURCES choice.cpp diagonals.cpp framer.cpp gmres.cpp library.cpp matrix.cpp
    methods.cpp product.cpp quantiles.cpp scaling.cpp solver.cpp structure.cpp system.cpp
  PUBLIC yoke_solver_settings PRIVATE yoke_kokkos Kokkos::kokkoskernels)
target_compile_options(yoke_solver PRIVATE ${YOKE_WIDEST_VECTORS})

yoke_module(solve SOURCES advice.cpp config.cpp results.cpp rhs_file.cpp workload.cpp
  PUBLIC yoke_solver)
yoke_embed(solve scene.js)
