find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# nanobind's own sources are compiled here too, and its names shadow each other.
add_compile_options(-Wno-shadow)
nanobind_add_module(yoke_python STABLE_ABI NB_SUPPRESS_WARNINGS
  environments.cpp kernels.cpp module.cpp policies.cpp runs.cpp searches.cpp)
set_property(TARGET yoke_python PROPERTY OUTPUT_NAME _core)
target_link_libraries(yoke_python PRIVATE yoke_scorer yoke_vector_env yoke_workloads)
# Another module in the process may hold another Kokkos or Box2D.
target_link_options(yoke_python PRIVATE LINKER:--exclude-libs,ALL)
set_property(TARGET yoke_python PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)

set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
if(NOT SKBUILD_SCRIPTS_DIR)
  set(SKBUILD_SCRIPTS_DIR bin)
endif()
install(TARGETS yoke_python LIBRARY DESTINATION yoke ${in_wheel})
install(TARGETS yoke RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} ${in_wheel})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/inputs ${PROJECT_SOURCE_DIR}/examples DESTINATION yoke/share
  ${in_wheel} PATTERN __pycache__ EXCLUDE PATTERN library EXCLUDE)
