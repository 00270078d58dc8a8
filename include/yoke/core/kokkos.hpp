#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

// The project's names for Kokkos. Whatever differs between backends or versions goes here.
namespace yoke {

#ifdef KOKKOS_ENABLE_CUDA
using Exec = Kokkos::Cuda;
using DeviceSpace = Kokkos::CudaSpace;
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
constexpr bool device_is_host = false;
#else
using Exec = Kokkos::OpenMP;
using DeviceSpace = Kokkos::HostSpace;
using PinnedSpace = Kokkos::HostSpace;
constexpr bool device_is_host = true;
#endif
using Kokkos::HostSpace;

using Index = std::int64_t;

template <class T, class Space>
using Vector = Kokkos::View<T*, Kokkos::LayoutRight, Space>;
template <class T, class Space>
using Matrix = Kokkos::View<T**, Kokkos::LayoutRight, Space>;

template <class T>
using DeviceVector = Vector<T, DeviceSpace>;
template <class T>
using DeviceMatrix = Matrix<T, DeviceSpace>;

using Range = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>;
using Teams = Kokkos::TeamPolicy<Exec>;
using Team = Teams::member_type;

// Returns a dynamically scheduled range: host threads take `chunk` tasks at a time as they come
// free, whereas a `Range` gives each an equal share.
inline auto uneven(Exec const& exec, Index tasks, int chunk = 1) {
  using Shared =
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, Kokkos::Schedule<Kokkos::Dynamic>>;
  return Shared(exec, 0, tasks, Kokkos::ChunkSize(chunk));
}

// The size of a team that has `on_gpu` threads on a GPU. On the host, a team is one thread.
KOKKOS_INLINE_FUNCTION constexpr int team_threads(int on_gpu) {
  return device_is_host ? 1 : on_gpu;
}

// Makes a policy pass a functor of up to 4 kB as a kernel argument. Above 512 bytes Kokkos would
// otherwise copy it through a single constant-memory buffer, which serialises all streams.
template <class Policy>
auto by_argument(Policy const& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

// The level 0 scratch memory that Kokkos allows a GPU team of any size.
constexpr int team_scratch_bytes = 48 * 1024 - 8 * (1024 + 2) - 64;

// Rounds a non-negative count up to a multiple.
KOKKOS_INLINE_FUNCTION constexpr int round_up(int count, int multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

// Returns the properties for a labelled view that is zeroed on `exec`.
inline auto labelled(Exec const& exec, std::string const& label) {
  return Kokkos::view_alloc(exec, label);
}

// Returns one row of a matrix, as a subview.
template <class View>
auto row(View const& matrix, Index index) {
  return Kokkos::subview(matrix, index, Kokkos::ALL);
}

// Returns the total size of the views' elements, in bytes.
template <class... Views>
double bytes_of(Views const&... views) {
  return (0.0 + ... + static_cast<double>(views.size() * sizeof(typename Views::value_type)));
}

// Returns the index of the last value not above `bound` in an ascending view, or 0 if none is.
template <class View>
KOKKOS_INLINE_FUNCTION int last_not_above(View const& values, typename View::value_type bound) {
  int low = 0;
  for (int high = values.extent_int(0); high - low > 1;) {
    int const middle = low + (high - low) / 2;
    (values(middle) <= bound ? low : high) = middle;
  }
  return low;
}

// Copies a contiguous view into a std::vector, and fences `exec`.
template <class View>
auto to_host(Exec const& exec, View const& view) {
  using T = typename View::non_const_value_type;
  std::vector<T> values(view.size());
  Kokkos::deep_copy(exec, Vector<T, HostSpace>(values.data(), values.size()),
                    Vector<T const, typename View::memory_space>(view.data(), view.size()));
  exec.fence();  // The caller reads the values next.
  return values;
}

// Fences `exec`, and returns the view itself if the host can read it, or else a host copy.
template <class View>
auto on_host(Exec const& exec, View const& view) {
  exec.fence();  // The caller reads the values next.
  return Kokkos::create_mirror_view_and_copy(HostSpace(), view);
}

// Calls fill(host pointer), which must write every value, copies them to the view, and fences.
template <class View, class Fill>
void fill_from_host(Exec const& exec, View const& view, Fill const& fill) {
  auto const mirror = Kokkos::create_mirror_view(HostSpace(), view);
  exec.fence();  // Earlier kernels may be using the view.
  fill(mirror.data());
  Kokkos::deep_copy(exec, view, mirror);
  exec.fence();  // The mirror is freed next.
}

// Copies the values to a contiguous view, and fences. Throws std::length_error if the sizes differ.
template <class View>
void to_device(Exec const& exec, View const& view,
               std::vector<typename View::value_type> const& values) {
  using T = typename View::value_type;
  if (values.size() != view.size()) throw std::length_error("wrong size for " + view.label());
  Kokkos::deep_copy(exec, Vector<T, typename View::memory_space>(view.data(), view.size()),
                    Vector<T const, HostSpace>(values.data(), values.size()));
  exec.fence();  // The caller may free the values next.
}

// Returns a new device view with a copy of the values, and fences `exec`.
template <class T>
DeviceVector<T> copied(Exec const& exec, std::string const& label, std::vector<T> const& values) {
  DeviceVector<T> view(labelled(exec, label), values.size());
  to_device(exec, view, values);
  return view;
}

// Returns a view of the values themselves in a host build, so keep them alive; otherwise a copy.
template <class T>
DeviceVector<T const> borrowed(Exec const& exec, std::string const& label,
                               std::vector<T> const& values) {
  if (device_is_host) return DeviceVector<T const>(values.data(), values.size());
  return copied(exec, label, values);
}

}  // namespace yoke
