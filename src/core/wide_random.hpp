#pragma once

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#include <cstdint>
#include <cstring>

#include "yoke/core/random.hpp"

// Philox in SIMD lanes, with each word kept in a 64-bit lane throughout. An auto-vectorised loop
// over random_words() is five times slower, as it widens and narrows around each multiplication.
namespace yoke {
namespace wide {

#if defined(__AVX512F__)
using Lanes = std::uint64_t __attribute__((vector_size(64)));
YOKE_INLINE Lanes multiply_low(Lanes a, Lanes b) {
  return Lanes(_mm512_maskz_mul_epu32(0xff, __m512i(a), __m512i(b)));
}
#elif defined(__AVX2__)
using Lanes = std::uint64_t __attribute__((vector_size(32)));
YOKE_INLINE Lanes multiply_low(Lanes a, Lanes b) {
  return Lanes(_mm256_mul_epu32(__m256i(a), __m256i(b)));
}
#else
using Lanes = std::uint64_t __attribute__((vector_size(8)));
YOKE_INLINE Lanes multiply_low(Lanes a, Lanes b) { return (a & 0xffffffffU) * b; }
#endif

constexpr int lanes = sizeof(Lanes) / sizeof(std::uint64_t);

}  // namespace wide

// Writes random_words<rounds>(id, first_block + i) for i below `blocks`, one after another.
template <int blocks, int rounds>
YOKE_INLINE void wide_random_words(RandomId const& id, std::uint32_t first_block,
                                   std::uint32_t* words) {
  using wide::Lanes;
  constexpr int vectors = blocks / wide::lanes;
  static_assert(vectors * wide::lanes == blocks);
  Lanes const zero = {};
  Lanes x[vectors][4];
  for (int v = 0; v < vectors; ++v) {
    Lanes lane = {};
    for (int i = 0; i < wide::lanes; ++i) lane[i] = v * wide::lanes + i;
    x[v][0] = lane + first_block;
    x[v][1] = zero + id.item;
    x[v][2] = zero + id.generation;
    x[v][3] = zero + static_cast<std::uint32_t>(id.purpose);
  }
#pragma GCC unroll 10
  for (std::uint64_t round = 0; round < rounds; ++round) {
    for (auto& word : x) {
      Lanes const first = wide::multiply_low(word[0], zero + PHILOX_M4x32_0);
      Lanes const second = wide::multiply_low(word[2], zero + PHILOX_M4x32_1);
      word[0] = (second >> 32U) ^ word[1] ^ (id.seed + round * PHILOX_W32_0);
      word[1] = second;
      word[2] = (first >> 32U) ^ word[3] ^ ((id.seed >> 32U) + round * PHILOX_W32_1);
      word[3] = first;
    }
  }
  std::uint64_t pairs[2][blocks];
  for (int v = 0; v < vectors; ++v) {
    for (int half = 0; half < 2; ++half) {
      Lanes const pair = (x[v][2 * half] & 0xffffffffU) | (x[v][2 * half + 1] << 32U);
      std::memcpy(&pairs[half][v * wide::lanes], &pair, sizeof pair);
    }
  }
  for (int block = 0; block < blocks; ++block) {
    std::memcpy(words + 4 * block, &pairs[0][block], sizeof pairs[0][0]);
    std::memcpy(words + 4 * block + 2, &pairs[1][block], sizeof pairs[0][0]);
  }
}

}  // namespace yoke
