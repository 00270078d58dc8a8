include(CMakePackageConfigHelpers)

# A Kokkos or a CUDA outside the system's folders is found again without LD_LIBRARY_PATH.
set_property(TARGET yoke PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS yoke)
install(DIRECTORY inputs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/yoke
  PATTERN __pycache__ EXCLUDE)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
include(${CMAKE_CURRENT_LIST_DIR}/notices.cmake)
install(FILES packaging/yoke.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash RENAME yoke
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

install(DIRECTORY include/yoke TYPE INCLUDE)
set_property(TARGET yoke_interface PROPERTY EXPORT_NAME interface)
set_property(TARGET yoke_kokkos PROPERTY EXPORT_NAME kokkos)
set_property(TARGET yoke_library PROPERTY EXPORT_NAME yoke)
install(TARGETS yoke_interface yoke_kokkos yoke_library EXPORT yoke)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/yoke)
install(EXPORT yoke NAMESPACE yoke:: FILE yokeTargets.cmake DESTINATION ${config_dir})

# The libraries fit only the Kokkos and Box2D that they were compiled with. What quickstart built
# would go with the checkout, so it is installed along.
foreach(package Kokkos KokkosKernels box2d)
  set(${package}_HINT ${${package}_DIR})
  cmake_path(IS_PREFIX built ${${package}_DIR} NORMALIZE is_built)
  if(is_built)
    file(RELATIVE_PATH inside ${built} ${${package}_DIR})
    set(${package}_HINT "\${yoke_private}/${inside}")
    string(REGEX MATCH "^[^/]+" folder ${inside})
    list(APPEND bundled ${built}/${folder})
  endif()
endforeach()
list(REMOVE_DUPLICATES bundled)
install(DIRECTORY ${bundled} DESTINATION ${YOKE_PRIVATE_LIBDIR} USE_SOURCE_PERMISSIONS
  PATTERN stamp EXCLUDE)

configure_package_config_file(cmake/yokeConfig.cmake.in yokeConfig.cmake
  INSTALL_DESTINATION ${config_dir} PATH_VARS YOKE_PRIVATE_LIBDIR)
# Before 1.0, a minor release may break programs.
write_basic_package_version_file(yokeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/yokeConfig.cmake ${PROJECT_BINARY_DIR}/yokeConfigVersion.cmake
  DESTINATION ${config_dir})
