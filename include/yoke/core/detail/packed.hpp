#pragma once

#include <type_traits>

#include "yoke/core/detail/intrinsics.hpp"
#include "yoke/core/math.hpp"

namespace yoke {

// 8 or 16 bytes of values that a GPU thread loads or stores with one vector instruction.
template <class T, int count>
struct alignas(count * sizeof(T)) Packed {
  static constexpr int size = count;

  static YOKE_INLINE Packed const* at(T const* first) {
    return reinterpret_cast<Packed const*>(first);
  }
  static YOKE_INLINE Packed* at(T* first) { return reinterpret_cast<Packed*>(first); }

  YOKE_INLINE T operator[](int i) const { return value[i]; }

  T value[count];
};

template <class T, int count>
YOKE_INLINE Packed<T, count> streamed(Packed<T, count> const* values) {
#ifdef __CUDA_ARCH__
  using Words = std::conditional_t<sizeof *values == 16, uint4, uint2>;
  return math::bit_cast<Packed<T, count>>(__ldcs(reinterpret_cast<Words const*>(values)));
#else
  Packed<T, count> read;
  memcpy(&read, values, sizeof read);  // They may have been written as another type.
  return read;
#endif
}

}  // namespace yoke
