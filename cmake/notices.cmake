# Installs the licence of a library whose code is inside the program. `inside` is any of its folders.
# The text is the library's own, from its prefix or from the Debian package of that name.
function(yoke_install_notice name package inside)
  set(prefixes)
  foreach(level RANGE 4)
    list(APPEND prefixes ${inside})
    cmake_path(GET inside PARENT_PATH inside)
  endforeach()
  find_file(YOKE_LICENCE_${name} NAMES LICENSE copyright PATHS ${prefixes}
    PATH_SUFFIXES share/licenses/${name} share/doc/${package} NO_DEFAULT_PATH)
  if(YOKE_LICENCE_${name})
    install(FILES ${YOKE_LICENCE_${name}} DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party
      RENAME ${name}.txt)
    install(FILES ${YOKE_LICENCE_${name}} DESTINATION yoke/share/third-party RENAME ${name}.txt
      COMPONENT python EXCLUDE_FROM_ALL)
  else()
    install(CODE "message(WARNING \"The licence of ${name} was not found. Before you pass this \
installation on, configure with -DYOKE_LICENCE_${name}=FILE.\")")
  endif()
endfunction()

yoke_install_notice(kokkos libkokkos-dev ${Kokkos_DIR})
yoke_install_notice(kokkos-kernels libkokkos-kernels-dev ${KokkosKernels_DIR})
yoke_install_notice(box2d libbox2d-dev ${box2d_DIR})
yoke_install_notice(cli11 libcli11-dev ${CLI11_DIR})
yoke_install_notice(fmt libfmt-dev ${fmt_DIR})
yoke_install_notice(nlohmann-json nlohmann-json3-dev ${nlohmann_json_DIR})
yoke_install_notice(random123 librandom123-dev ${RANDOM123_INCLUDE_DIR})
yoke_install_notice(stb libstb-dev ${STB_INCLUDE_DIR})
yoke_install_notice(tomlplusplus libtomlplusplus-dev ${tomlplusplus_DIR})
if(YOKE_BINDINGS)
  file(GLOB licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${licence} DESTINATION yoke/share/third-party RENAME nanobind.txt
    COMPONENT python EXCLUDE_FROM_ALL)
endif()
