# Options that every user of the headers needs in order to get the same bits.
add_library(yoke_interface INTERFACE)
target_include_directories(yoke_interface INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(yoke_interface SYSTEM INTERFACE
  $<BUILD_INTERFACE:${RANDOM123_INCLUDE_DIR}>)
target_compile_features(yoke_interface INTERFACE cxx_std_17)
set(YOKE_EXACT_ARITHMETIC -ffp-contract=off)
target_compile_options(yoke_interface INTERFACE ${YOKE_EXACT_ARITHMETIC})
target_link_libraries(yoke_interface INTERFACE fmt::fmt)

# Under CUDA, exactly the targets that link this go through nvcc.
add_library(yoke_kokkos INTERFACE)
target_link_libraries(yoke_kokkos INTERFACE Kokkos::kokkos)
if(YOKE_BACKEND STREQUAL "cuda")
  target_compile_options(yoke_kokkos INTERFACE --fmad=false)
  # These releases turn constexpr off for nvcc, and in C++20 rely on it all the same.
  if(fmt_VERSION VERSION_LESS 11)
    target_compile_definitions(yoke_kokkos INTERFACE FMT_CONSTEVAL= FMT_USE_CONSTEXPR=1)
  endif()
endif()

# The last two let loops with square roots and selections vectorise; neither changes a value.
add_compile_options(-Wall -Wextra -Wshadow -march=${YOKE_ARCH} -fno-math-errno -fno-trapping-math)
# Position-independent code could otherwise inline no function that another file can see.
add_compile_options(-fno-semantic-interposition)
# GCC otherwise uses half of an AVX-512 register.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(YOKE_WIDEST_VECTORS -mprefer-vector-width=512)
endif()
if(YOKE_WERROR)
  add_compile_options(-Werror)
endif()
if(YOKE_CHECKED)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(-O1 -g1 -fno-omit-frame-pointer ${sanitizers})
  add_link_options(${sanitizers})
  add_compile_definitions(_GLIBCXX_ASSERTIONS KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
endif()

# yoke_module(NAME SOURCES files... [PUBLIC libraries...] [PRIVATE libraries...])
function(yoke_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(yoke_${name} STATIC ${arg_SOURCES})
  add_library(yoke::${name} ALIAS yoke_${name})
  target_link_libraries(yoke_${name} PUBLIC yoke_interface ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  set_property(TARGET yoke_${name} PROPERTY EXPORT_NAME ${name})
  install(TARGETS yoke_${name} EXPORT yoke ARCHIVE DESTINATION ${YOKE_PRIVATE_LIBDIR})
endfunction()

# Adds a file of kernels that only a host's cores run.
function(yoke_core_kernels module)
  if(YOKE_BACKEND STREQUAL "openmp")
    target_sources(yoke_${module} PRIVATE ${ARGN})
    set_property(SOURCE ${ARGN} PROPERTY COMPILE_OPTIONS ${YOKE_WIDEST_VECTORS})
  endif()
endfunction()

# Gives the module a header, NAME.inc, that is the file's text as one string literal.
function(yoke_embed module file)
  get_filename_component(name ${file} NAME)
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${module}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(yoke_${module} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${module})
endfunction()
