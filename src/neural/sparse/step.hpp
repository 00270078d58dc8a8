#pragma once

#include <functional>

#include "pieces.hpp"
#include "yoke/core/detail/intrinsics.hpp"

namespace yoke::neural {

// The input neurons or the recorded neurons (ports), with their table of (time, column, member).
struct Ports {
  static constexpr int none = -1;

  [[nodiscard]] YOKE_INLINE int column_of(int neuron) const {
    return neuron >= first && neuron < end ? column[neuron - first] : none;
  }

  [[nodiscard]] YOKE_INLINE bool may_lie_in(int lowest, int highest) const {
    return lowest < end && highest >= first;
  }

  [[nodiscard]] YOKE_INLINE float& at(int time, int port, int member) const {
    return table[(Index{time} * columns + port) * members + (members > 1 ? member : 0)];
  }

  int first = 0, end = 0;  // The range of neurons that `column` covers.
  int const* column = nullptr;
  float* table = nullptr;
  int columns = 0, members = 0;
};

// Everything that a step needs except the connections. It owns nothing, so it is cheap to copy.
template <class Value>
struct Step {
  using Sum = typename Arithmetic<Value>::Sum;

  // The current row of the port tables. `clock` is on the device, as a graph's arguments are fixed.
  [[nodiscard]] YOKE_INLINE int time() const { return coherent(clock) + tick; }

  [[nodiscard]] YOKE_INLINE float bias_of(int neuron) const {
    return biases != nullptr ? biases[neuron] : bias;
  }

  // Whether all pieces in [lowest, highest] are whole neurons that are neither fed nor recorded.
  [[nodiscard]] YOKE_INLINE bool are_plain(int lowest, int highest) const {
    return highest < neurons && !inputs.may_lie_in(lowest, highest) &&
           !outputs.may_lie_in(lowest, highest);
  }

  [[nodiscard]] YOKE_INLINE bool has_port(int neuron) const {
    return inputs.column_of(neuron) != Ports::none || outputs.column_of(neuron) != Ports::none;
  }

  [[nodiscard]] YOKE_INLINE float drive(int neuron, int member) const {
    float const own = bias_of(neuron);
    int const port = inputs.column_of(neuron);
    return port == Ports::none ? own : own + inputs.at(time(), port, member);
  }

  YOKE_INLINE void record(int neuron, int member, Value value) const {
    int const port = outputs.column_of(neuron);
    if (port != Ports::none) outputs.at(time(), port, member) = arithmetic.real(value);
  }

  [[nodiscard]] YOKE_INLINE Value next(int neuron, int member, Sum sum) const {
    Value const value = arithmetic.next(sum, drive(neuron, member));
    record(neuron, member, value);
    return value;
  }

  [[nodiscard]] YOKE_INLINE Sum& partial(int piece, int member) const {
    return partials[Index{piece - neurons} * stride + member];
  }

  // Stores a piece's sum as a neuron's value or as a partial sum. It needs a batch of one.
  YOKE_INLINE void deliver(int piece, Sum sum) const {
    if (piece < neurons) {
      to[piece] = next(piece, 0, sum);
    } else {
      partial(piece, 0) = sum;
    }
  }

  [[nodiscard]] YOKE_INLINE Sum sum_of(int first, int end, int apart, int member) const {
    constexpr int group = 8;  // This many loads are in flight at once.
    Sum sum = 0;
    for (; first < end; first += group * apart) {
      Sum part[group];
      for (int i = 0; i < group; ++i) {
        part[i] = first + i * apart < end ? coherent(&partial(first + i * apart, member)) : 0;
      }
      for (Sum const one : part) sum += one;
    }
    return sum;
  }

  // Sums one chain of a hub's pieces into the chain's first piece.
  YOKE_INLINE void fold(int hub, int chain, int member) const {
    int const first = long_starts[hub] + chain;
    partial(first, member) = sum_of(first, long_starts[hub + 1], piece_chains, member);
  }

  // Returns a long neuron's value. Its pieces must have been delivered, and a hub's chains folded.
  [[nodiscard]] YOKE_INLINE Value joined(int index, int member) const {
    int const first = long_starts[index];
    int const end = is_hub(index) ? first + piece_chains : long_starts[index + 1];
    return next(long_neurons[index], member, sum_of(first, end, 1, member));
  }

  [[nodiscard]] YOKE_INLINE Value folded_and_joined(int index) const {
    for (int chain = 0; is_hub(index) && chain < piece_chains; ++chain) fold(index, chain, 0);
    return joined(index, 0);
  }

  [[nodiscard]] YOKE_INLINE bool is_hub(int index) const {
    return long_starts[index + 1] - long_starts[index] > piece_chains;
  }

  [[nodiscard]] YOKE_INLINE Step following() const {
    Step step = *this;
    step.from = to;
    step.to = from;
    ++step.tick;
    return step;
  }

  Arithmetic<Value> arithmetic;
  int neurons = 0, members = 0;
  int stride = 0;                        // The number of members, including padding.
  Value *from = nullptr, *to = nullptr;  // (neuron, member)

  int long_count = 0, hub_count = 0;
  int const *long_neurons = nullptr, *long_starts = nullptr, *hubs = nullptr;
  Sum* partials = nullptr;

  float bias = 0;
  float const* biases = nullptr;
  Ports inputs = {}, outputs = {};
  int const* clock = nullptr;
  int tick = 0;
};

// A GPU thread loads this many bytes of a neuron's members at once.
constexpr int pack_bytes = 16;

// Adds up the partial sums of the long neurons, and stores their next values.
template <class Value>
void join_pieces(Exec const& exec, Step<Value> const& step) {
  if (step.long_count == 0) return;
  if (step.hub_count > 0) {
    Kokkos::parallel_for(
        "yoke::neural::fold_chains",
        by_argument(Range(exec, 0, Index{step.hub_count} * piece_chains * step.members)),
        KOKKOS_LAMBDA(Index i) {
          let_next_kernel_start();
          await_previous_kernel();
          Index const chain = i / step.members;
          step.fold(step.hubs[chain / piece_chains], static_cast<int>(chain % piece_chains),
                    static_cast<int>(i % step.members));
        });
  }
  Kokkos::parallel_for(
      "yoke::neural::join_pieces",
      by_argument(Range(exec, 0, Index{step.long_count} * step.members)), KOKKOS_LAMBDA(Index i) {
        let_next_kernel_start();
        await_previous_kernel();
        auto const index = static_cast<int>(i / step.members);
        auto const member = static_cast<int>(i % step.members);
        step.to[Index{step.long_neurons[index]} * step.stride + member] =
            step.joined(index, member);
      });
}

// The connections in one layout, with a function that queues its kernels.
template <class Value>
struct Stepper {
  Layout layout;
  double bytes;
  std::function<void(Exec const&, Step<Value> const& first, int steps)> queue;
};

// Chooses the layout, and fills it.
template <class Value>
Stepper<Value> make_stepper(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
                            SparseSettings const& settings, Arithmetic<Value> const& arithmetic);

}  // namespace yoke::neural
