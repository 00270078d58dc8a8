#pragma once

#ifdef __CUDACC__
#define R123_CUDA_DEVICE __host__ __device__
#endif
#define R123_USE_SSE 0  // Philox needs no intrinsics, and their headers are slow to compile.
#include <Random123/philox.h>

#include <cstdint>

#include "yoke/core/math.hpp"

namespace yoke {

// What random numbers are used for. Stored results depend on these values, so only ever append.
enum class Purpose : std::uint32_t {
  initial_genes = 1,
  perturbation = 2,
  selection = 3,
  crossover = 4,
  mutation_mask = 5,
  mutation = 6,
  training_episode = 7,
  validation_episode = 8,
  test_episode = 9,
  lattice_start = 10,
  hop = 11,
  fan_in = 12,
  connection = 13,
  network_start = 14,
  rewiring = 15,
  placement = 16,
  founder_link = 17,
  inherited_link = 18,
  inherited_trait = 19,
  birth_order = 20,
  mating_line = 21,
  island = 22,
  poisson_input = 23,
  site_clock = 24,
};

// Identifies a stream of 2^32 blocks of four random words, which depend on no state or thread.
struct RandomId {
  std::uint64_t seed = 0;
  Purpose purpose = Purpose::initial_genes;
  std::uint32_t generation = 0;
  std::uint32_t item = 0;
};

template <class T>
struct Four {
  T value[4];
  YOKE_INLINE T operator[](int i) const { return value[i]; }
};

// Returns one block of a stream, from the counter-based generator Philox (Salmon, Moraes, Dror and
// Shaw, 2011). Its authors know of no flaw from 8 rounds on, and recommend 10 where time allows.
template <int rounds = 10>
YOKE_INLINE Four<std::uint32_t> random_words(RandomId const& id, std::uint32_t block) {
  philox4x32_ctr_t const counter = {
      {block, id.item, id.generation, static_cast<std::uint32_t>(id.purpose)}};
  philox4x32_key_t const key = {
      {static_cast<std::uint32_t>(id.seed), static_cast<std::uint32_t>(id.seed >> 32U)}};
  philox4x32_ctr_t const words = philox4x32_R(rounds, counter, key);
  return {{words.v[0], words.v[1], words.v[2], words.v[3]}};
}

// Philox's round keys for a seed, precomputed. As kernel arguments they cost neither instructions
// nor registers, which saves a quarter of a kernel that does little but draw numbers.
template <std::uint32_t rounds>
class RandomKeys {
 public:
  explicit RandomKeys(std::uint64_t seed) {
    for (std::uint32_t round = 0; round < rounds; ++round) {
      keys_[round][0] = static_cast<std::uint32_t>(seed) + round * PHILOX_W32_0;
      keys_[round][1] = static_cast<std::uint32_t>(seed >> 32U) + round * PHILOX_W32_1;
    }
  }

  // Returns the same as random_words<rounds>(). The seed of `id` must be that of these keys.
  [[nodiscard]] YOKE_INLINE Four<std::uint32_t> words(RandomId const& id,
                                                      std::uint32_t block) const {
    Four<std::uint32_t> x = {
        {block, id.item, id.generation, static_cast<std::uint32_t>(id.purpose)}};
    for (auto const& key : keys_) {
      x = {{high_word(x[2], PHILOX_M4x32_1) ^ x[1] ^ key[0], x[2] * PHILOX_M4x32_1,
            high_word(x[0], PHILOX_M4x32_0) ^ x[3] ^ key[1], x[0] * PHILOX_M4x32_0}};
    }
    return x;
  }

 private:
  static YOKE_INLINE std::uint32_t high_word(std::uint32_t a, std::uint32_t b) {
#ifdef __CUDA_ARCH__
    return __umulhi(a, b);  // nvcc would add an instruction for a 64-bit product.
#else
    return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32U);
#endif
  }

  std::uint32_t keys_[rounds][2];
};

// Maps a random word to a uniform number in [0, 1), in steps of 2^-24.
YOKE_INLINE float unit_interval(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word >> 8U)) * 0x1p-24F;
}

// Returns four independent standard normals (Box-Muller). The tails end at 6.66.
YOKE_INLINE Four<float> normals(RandomId const& id, std::uint32_t block) {
  auto const words = random_words(id, block);
  auto const radius = [](std::uint32_t word) {
    float const uniform =
        (static_cast<float>(static_cast<std::int32_t>(word >> 1U)) + 0.5F) * 0x1p-31F;
    return sqrtf(-2.0F * math::log(uniform));
  };
  float const first = radius(words[0]);
  float const second = radius(words[2]);
  auto const a = math::direction(words[1]);
  auto const b = math::direction(words[3]);
  return {{first * a.cos, first * a.sin, second * b.cos, second * b.sin}};
}

// Maps a random word to an exponential variate of mean 1, from 2^-26 to 22.2. It is within 4e-6 of
// -log(|word as int32| / 2^31), and the errors cancel in the mean.
YOKE_INLINE float exponential(std::uint32_t word) {
  // A float's bits are a piecewise linear logarithm; the polynomial `bulge` corrects each octave.
  float const uniform = fabsf(static_cast<float>(math::bit_cast<std::int32_t>(word))) + 0.5F;
  std::int32_t const octaves = 0x4f000000 - math::bit_cast<std::int32_t>(uniform);  // Times 2^23.
  float const part = math::bit_cast<float>(octaves | 0x3f800000) - 1.0F;
  float bulge = fmaf(part, 0.017423423F, -0.0217685401F);
  bulge = fmaf(part, bulge, 0.0380172767F);
  bulge = fmaf(part, bulge, 0.033059597F);
  bulge = fmaf(part, bulge, 0.126505315F);
  bulge = fmaf(part, bulge, -0.193237066F);
  return fmaf(static_cast<float>(octaves), 0.693147181F * 0x1p-23F, fmaf(part, bulge, 0x1p-26F));
}

// Reads one stream's words in order, for code that does not know beforehand how many it needs.
class RandomSequence {
 public:
  YOKE_INLINE explicit RandomSequence(RandomId const& id, std::uint32_t first_block = 0)
      : id_(id), drawn_(4 * first_block) {}

  // Returns the next 32 random bits.
  YOKE_INLINE std::uint32_t word() {
    if (drawn_ % 4 == 0) words_ = random_words(id_, drawn_ / 4);
    return words_[static_cast<int>(drawn_++ % 4)];
  }

  // Returns a uniform number between `low` and `high`, from one word.
  YOKE_INLINE float uniform(float low, float high) {
    return fmaf(high - low, unit_interval(word()), low);
  }

  // Returns an unbiased integer in [0, bound), for a positive bound, by Lemire's method. Under half
  // of the draws are rejected, so the limit on tries, which makes kernels end, is never reached.
  YOKE_INLINE std::uint32_t below(std::uint32_t bound) {
    std::uint32_t const rejected = (0U - bound) % bound;
    std::uint64_t product = 0;
    for (int tries = 0; tries < 128; ++tries) {
      product = static_cast<std::uint64_t>(word()) * bound;
      if (static_cast<std::uint32_t>(product) >= rejected) break;
    }
    return static_cast<std::uint32_t>(product >> 32U);
  }

 private:
  RandomId id_;
  Four<std::uint32_t> words_{};
  std::uint32_t drawn_;
};

}  // namespace yoke
