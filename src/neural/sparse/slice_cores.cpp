#include <algorithm>
#include <cstring>

#include "slices.hpp"

// CPU kernels for slices. The SIMD lanes span a slice's pieces, or one piece's batch members.
namespace yoke::neural {
namespace {

constexpr int lanes = slice_lanes;

// One sum per SIMD lane. Integer sums stay in 32-bit lanes: a wrapping sum gives the low bits, and
// the sum of the products' upper halves recovers the rest.
template <class Value>
class Sums {
 public:
  using Wide = std::conditional_t<Arithmetic<Value>::whole, int, float>;

  YOKE_INLINE void add(int lane, Wide weight, Wide value) {
    if constexpr (Arithmetic<Value>::whole) {
      low_[lane] += static_cast<std::uint32_t>(weight * value);
      high_[lane] += weight * value >> 16;
    } else {
      high_[lane] = Arithmetic<Value>::add(high_[lane], weight, value);
    }
  }

  [[nodiscard]] YOKE_INLINE auto as_real(int lane) const {
    if constexpr (Arithmetic<Value>::whole) {
      std::uint32_t const rest = low_[lane] - (static_cast<std::uint32_t>(high_[lane]) << 16U);
      return high_[lane] * 65536.0 + static_cast<int>(rest);
    } else {
      return high_[lane];
    }
  }

  [[nodiscard]] YOKE_INLINE auto operator[](int lane) const {
    return static_cast<typename Step<Value>::Sum>(as_real(lane));
  }

 private:
  Wide high_[lanes] = {};
  std::uint32_t low_[lanes] = {};
};

template <class Value>
YOKE_INLINE void activate(Arithmetic<Value> const arithmetic, Sums<Value> const& sums,
                          float const* drive, Value* next) {
  arithmetic.with_activation([&](auto activation) __attribute__((always_inline)) {
#pragma omp simd
    for (int i = 0; i < lanes; ++i)
      next[i] = arithmetic.next(activation, sums.as_real(i), drive[i]);
  });
}

// Gathers eight values at a time with scalar loads. Gather instructions are no faster on recent
// CPUs, and half as fast on those whose microcode has been patched.
template <class Value, class Source>
YOKE_INLINE void gather_lanes(Value const* values, Source const* source, Value* found) {
  using Eight [[gnu::vector_size(8 * sizeof(Value))]] = Value;
#pragma GCC unroll 4
  for (int first = 0; first < lanes; first += 8) {
    auto const at = [&](int i) {
      constexpr int of_word = sizeof(std::uint64_t) / sizeof(Source);  // Loads are the bottleneck.
      std::uint64_t word = 0;
      std::memcpy(&word, source + first + i / of_word * of_word, sizeof word);
      return values[static_cast<std::make_unsigned_t<Source>>(
          word >> (8 * sizeof(Source) * (i % of_word)))];
    };
    Eight const eight = {at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
    std::memcpy(found + first, &eight, sizeof eight);
  }
}

template <class Value, class Source>
YOKE_INLINE Sums<Value> sums_of_slice(Slices<Value, Source> const& slices, int slice,
                                      Value const* values) {
  Source const* const sources = slices.sources.data() + slices.starts(slice);
  Value const* const weights = slices.weights.data() + slices.starts(slice);
  auto const entries = static_cast<int>(slices.starts(slice + 1) - slices.starts(slice));
  alignas(64) Value found[piece_inputs * lanes];
  for (int at = 0; at < entries; at += lanes) {
    constexpr int ahead = 16 * lanes;  // The gathers make the hardware prefetcher fall behind.
    __builtin_prefetch(sources + at + ahead);
    __builtin_prefetch(weights + at + ahead);
    if (sizeof(Source) > 2) __builtin_prefetch(sources + at + ahead + lanes / 2);
    if (sizeof(Value) > 2) __builtin_prefetch(weights + at + ahead + lanes / 2);
    gather_lanes(values, sources + at, found + at);
  }
  Sums<Value> sums;
  for (int at = 0; at < entries; at += lanes) {
#pragma omp simd
    for (int i = 0; i < lanes; ++i) sums.add(i, weights[at + i], found[at + i]);
  }
  return sums;
}

template <class Value, class Source>
void step_slice(Slices<Value, Source> const& slices, int slice, Step<Value> const& step,
                int first_neuron) {
  Sums<Value> const sums = sums_of_slice(slices, slice, step.from + first_neuron);
  int const* const piece = &slices.pieces(Index{slice} * lanes);
  int lowest = piece[0];
  int highest = piece[0];
  int out_of_order = 0;
#pragma omp simd reduction(min : lowest) reduction(max : highest) reduction(| : out_of_order)
  for (int i = 0; i < lanes; ++i) {
    lowest = piece[i] < lowest ? piece[i] : lowest;
    highest = piece[i] > highest ? piece[i] : highest;
    out_of_order |= piece[i] ^ (piece[0] + i);
  }
  float drive[lanes];
  Value next[lanes];
  auto const is_neuron = [&](int i) { return piece[i] != no_piece && piece[i] < step.neurons; };
  bool const plain = lowest != no_piece && step.are_plain(lowest, highest);
  if (plain && step.biases == nullptr) {
    std::fill_n(drive, lanes, step.bias);
  } else {
    for (int i = 0; i < lanes; ++i) drive[i] = is_neuron(i) ? step.drive(piece[i], 0) : 0;
  }
  activate(step.arithmetic, sums, drive, next);

  Value* const to = step.to;
  if (plain && out_of_order == 0) {
    std::copy_n(next, lanes, to + lowest);
  } else if (plain) {
    for (int i = 0; i < lanes; ++i) to[piece[i]] = next[i];
  } else {
    for (int i = 0; i < lanes; ++i) {
      if (is_neuron(i)) {
        to[piece[i]] = next[i];
        step.record(piece[i], 0, next[i]);
      } else if (piece[i] != no_piece) {
        step.partial(piece[i], 0) = sums[i];
      }
    }
  }
}

// Reads `lanes` members even if fewer remain in the batch; the values are padded to allow that.
template <class Value>
void step_members(WholeSlices<Value> const& slices, Index lane, Step<Value> const& step,
                  int first_member) {
  Sums<Value> sums;
  Index const end = slices.starts(lane / lanes + 1);
  for (Index at = slices.starts(lane / lanes) + lane % lanes; at < end; at += lanes) {
    Value const* const value = step.from + Index{slices.sources(at)} * step.stride + first_member;
    Value const weight = slices.weights(at);
    if (at + 1 < end) {  // Prefetches what the next lane will read.
      __builtin_prefetch(step.from + Index{slices.sources(at + 1)} * step.stride + first_member);
    }
#pragma omp simd
    for (int i = 0; i < lanes; ++i) sums.add(i, weight, value[i]);
  }

  int const piece = slices.pieces(lane);
  int const members = std::min(lanes, step.members - first_member);
  if (piece >= step.neurons) {
    for (int i = 0; i < members; ++i) step.partial(piece, first_member + i) = sums[i];
    return;
  }
  Value* const to = step.to + Index{piece} * step.stride + first_member;
  if (step.has_port(piece)) {
    for (int i = 0; i < members; ++i) to[i] = step.next(piece, first_member + i, sums[i]);
    return;
  }
  float drive[lanes];
  Value next[lanes];
  std::fill_n(drive, lanes, step.bias_of(piece));
  activate(step.arithmetic, sums, drive, next);
  std::copy_n(next, members, to);
}

}  // namespace

template <class Value>
void SliceCores<Value>::step_one(Exec const& exec, WholeSlices<Value> const& slices,
                                 Step<Value> const& step) {
  Kokkos::parallel_for("yoke::neural::step_slices", Range(exec, 0, slices.starts.size() - 1),
                       [&](Index slice) { step_slice(slices, static_cast<int>(slice), step, 0); });
}

template <class Value>
void SliceCores<Value>::step_batch(Exec const& exec, WholeSlices<Value> const& slices,
                                   Step<Value> const& step) {
  Kokkos::parallel_for("yoke::neural::step_batch", Range(exec, 0, slices.pieces.size()),
                       [&](Index lane) {
                         if (slices.pieces(lane) == no_piece) return;
                         for (int member = 0; member < step.members; member += lanes) {
                           step_members(slices, lane, step, member);
                         }
                       });
}

// On a CPU, the core's cache takes the place of scratch memory.
template <class Value>
void SliceCores<Value>::run_resident(Exec const& exec, ResidentSlices<Value> const& slices,
                                     Step<Value> const& start, int steps) {
  auto const run = [&](Index index) {
    Part const part = slices.parts(index);
    Part const end = slices.parts(index + 1);
    for (Step<Value> step = start; step.tick < start.tick + steps; step = step.following()) {
      for (int slice = part.slice; slice < end.slice; ++slice) {
        step_slice(slices, slice, step, part.neuron);
      }
      for (int i = part.long_neuron; i < end.long_neuron; ++i) {
        step.to[step.long_neurons[i]] = step.folded_and_joined(i);
      }
    }
  };
  Kokkos::parallel_for("yoke::neural::run_resident", Range(exec, 0, slices.parts.size() - 1), run);
}

template struct SliceCores<float>;
template struct SliceCores<std::int16_t>;
template struct SliceCores<std::int8_t>;

}  // namespace yoke::neural
