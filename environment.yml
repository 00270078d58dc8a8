# All that conda-forge has of what yoke needs. docs/building.md has the remaining steps.
name: yoke
channels: [conda-forge, nodefaults]
dependencies:
  - gcc=14
  - gxx=14
  - cmake
  - ninja
  - patch
  - cli11
  - fmt
  - giflib
  - hdf5
  - libexif
  - libjpeg-turbo
  - libpng
  - libtiff
  - nlohmann_json
  - openmpi
  - tomlplusplus
  - zlib
  # For the tests and benchmarks.
  - benchmark
  - gmock
  - gtest
  - h5py
  - pillow
  - rapidcheck
