# The names say what the program was compiled for: `native` suits only a machine like the builder's.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME yoke-${PROJECT_VERSION}-${YOKE_BACKEND}-${YOKE_ARCH})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_CONTACT "The yoke developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Simulation loops split between host and GPU")
set(CPACK_PACKAGE_DESCRIPTION "Evolves controllers for Box2D creatures, and runs sparse networks,
artificial life, TASEP, Hough transforms and solvers, with the same bits
on any number of threads and ranks.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For programs that link the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, libopenmpi-dev, libfmt-dev, libhdf5-dev, \
libexif-dev, libgif-dev, libjpeg-dev, libpng-dev, libtiff-dev, \
librandom123-dev, libtomlplusplus-dev, nlohmann-json3-dev, zlib1g-dev")
include(CPack)
