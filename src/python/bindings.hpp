#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "yoke/core/stop.hpp"
#include "yoke/io/deck.hpp"

// The module yoke._core. The package around it converts arguments and has the docstrings. This side
// checks all that could otherwise touch the wrong memory.
namespace yoke::python {

namespace nb = nanobind;

template <class T>
using HostArray = nb::ndarray<T, nb::c_contig, nb::device::cpu>;
template <class T>
using NumpyArray = nb::ndarray<nb::numpy, T, nb::ndim<1>>;

inline void require(bool met, char const* complaint) {
  if (!met) throw std::invalid_argument(complaint);
}

template <class T>
std::vector<T> vector_of(HostArray<T const> const& array) {
  return {array.data(), array.data() + array.size()};
}

// The array takes the values over. This needs the GIL.
template <class T>
NumpyArray<T> array_of(std::vector<T> values) {
  auto* const owned = new std::vector<T>(std::move(values));
  nb::capsule const owner(owned,
                          [](void* kept) noexcept { delete static_cast<std::vector<T>*>(kept); });
  return {owned->data(), {owned->size()}, owner};
}

// Bytes that are no UTF-8, as a file's name may have, become U+FFFD.
nb::object text_of(std::string const& bytes);

// Throws unless this is the first thread that ever called it. Kokkos must stay on one thread.
void require_kokkos_thread();

// Also starts Kokkos, or throws if the build's device is missing.
void start_kokkos();

// Calls work() with the GIL released, on Kokkos's thread.
template <class Work>
auto with_kokkos(StopToken const& stop, Work const& work) {
  nb::gil_scoped_release const released;
  start_kokkos();
  StopScope const scope(stop);
  return work();
}

void bind_environments(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_policies(nb::module_& module);
void bind_runs(nb::module_& module);
void bind_searches(nb::module_& module);

}  // namespace yoke::python
