# Sets `result` to why the Kokkos that was found does not suit the backend, or to nothing.
function(yoke_kokkos_mismatch backend result)
  string(TOUPPER ${backend} wanted)
  set(others ${Kokkos_DEVICES})
  list(REMOVE_ITEM others ${wanted} OPENMP SERIAL)
  string(JOIN ", " found ${Kokkos_DEVICES})
  set(${result} "" PARENT_SCOPE)
  if(others OR NOT wanted IN_LIST Kokkos_DEVICES)
    set(${result} "The ${backend} backend needs a Kokkos with ${wanted} and no other GPU backend, \
but ${Kokkos_DIR} has ${found}. yoke does not run on HIP or SYCL." PARENT_SCOPE)
  endif()
endfunction()
