#pragma once

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "yoke/core/portable.hpp"

namespace yoke::wide {

// found[i] = values[index[i]], widened to 32 bits. Compilers gather nothing narrower than a word,
// so this reads words: up to three bytes past a value.
template <int count, class Value, class Place, class Word>
YOKE_INLINE void gather(Value const* values, Place const* index, Word* found) {
#if defined(__AVX2__) && !defined(__SANITIZE_ADDRESS__)
#if defined(__AVX512F__)
  using Words = int __attribute__((vector_size(64)));
#else
  using Words = int __attribute__((vector_size(32)));
#endif
  constexpr int width = sizeof(Words) / sizeof(int);
  static_assert(count % width == 0 && sizeof(Word) == sizeof(int));
  using Unsigned [[gnu::vector_size(sizeof(Words))]] = unsigned;
  using Places [[gnu::vector_size(width * sizeof(Place))]] = Place;
#pragma GCC unroll 4
  for (int first = 0; first < count; first += width) {
    Places places;
    std::memcpy(&places, index + first, sizeof places);
    auto const at = __builtin_convertvector(places, Words);
#if defined(__AVX512F__)
    auto words =
        Words(_mm512_mask_i32gather_epi32(__m512i(), 0xffff, __m512i(at), values, sizeof(Value)));
#else
    auto words = Words(
        _mm256_i32gather_epi32(reinterpret_cast<int const*>(values), __m256i(at), sizeof(Value)));
#endif
    constexpr int unused_bits = 32 - 8 * sizeof(Value);
    words = Words(Unsigned(words) << unused_bits) >> unused_bits;
    std::memcpy(found + first, &words, sizeof words);
  }
#else
  for (int i = 0; i < count; ++i)
    found[i] = values[index[i]];  // NOLINT(bugprone-signed-char-misuse)
#endif
}

}  // namespace yoke::wide
