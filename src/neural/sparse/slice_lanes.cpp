#include "slices.hpp"
#include "yoke/core/detail/packed.hpp"

// GPU kernels for slices, with one thread per piece.
namespace yoke::neural {
namespace {

// The inputs of one lane, which are stored slice_lanes apart.
template <class Value, class Source>
struct Lane {
  KOKKOS_INLINE_FUNCTION Lane(Slices<Value, Source> const& slices, Index lane) {
    Index const start = slices.starts(lane / slice_lanes);
    inputs = static_cast<int>(slices.starts(lane / slice_lanes + 1) - start) / slice_lanes;
    sources = slices.sources.data() + start + lane % slice_lanes;
    weights = slices.weights.data() + start + lane % slice_lanes;
  }

  // Keeps `group` gathers in flight. With `once`, connections are streamed to keep values cached.
  template <int group, bool once>
  [[nodiscard]] YOKE_INLINE auto sum(Value const* values) const {
    typename Arithmetic<Value>::Sum total = 0;
    YOKE_ROLLED
    for (int first = 0; first < inputs; first += group) {
      int source[group] = {};
      Value weight[group] = {};
      Value value[group] = {};
      YOKE_UNROLLED
      for (int i = 0; i < group; ++i) {
        int const at = (first + i) * slice_lanes;
        if (first + i >= inputs) continue;
        source[i] = once ? streamed(sources + at) : sources[at];
        weight[i] = once ? streamed(weights + at) : weights[at];
      }
      YOKE_UNROLLED
      for (int i = 0; i < group; ++i) {
        if (first + i < inputs) value[i] = values[source[i]];
      }
      YOKE_UNROLLED
      for (int i = 0; i < group; ++i) total = Arithmetic<Value>::add(total, weight[i], value[i]);
    }
    return total;
  }

  int inputs;
  Source const* sources;
  Value const* weights;
};

template <class Value>
using Pack = Packed<Value, pack_bytes / sizeof(Value)>;

template <class Value>
YOKE_INLINE void step_pack(Lane<Value, int> const& lane, Step<Value> const& step, int piece,
                           int first_member) {
  constexpr int size = Pack<Value>::size;
  typename Step<Value>::Sum sum[size] = {};
  Value const* const values = step.from + first_member;
  auto const add = [&](int input) {
    Index const source = lane.sources[input * slice_lanes];
    Value const weight = lane.weights[input * slice_lanes];
    auto const pack = *Pack<Value>::at(values + source * step.stride);
    YOKE_UNROLLED
    for (int i = 0; i < size; ++i) sum[i] = Arithmetic<Value>::add(sum[i], weight, pack[i]);
  };
  constexpr int group = 4;
  int input = 0;
  YOKE_ROLLED
  for (; input + group <= lane.inputs; input += group) {
    YOKE_UNROLLED
    for (int i = 0; i < group; ++i) add(input + i);
  }
  YOKE_ROLLED
  for (; input < lane.inputs; ++input) add(input);

  if (piece >= step.neurons) {
    YOKE_UNROLLED
    for (int i = 0; i < size; ++i) step.partial(piece, first_member + i) = sum[i];
    return;
  }
  Pack<Value> next = {};
  if (step.has_port(piece)) {
    YOKE_UNROLLED
    for (int i = 0; i < size; ++i) {
      if (first_member + i < step.members)
        next.value[i] = step.next(piece, first_member + i, sum[i]);
    }
  } else {
    float const drive = step.bias_of(piece);
    step.arithmetic.with_activation([&](auto activation) {
      YOKE_UNROLLED
      for (int i = 0; i < size; ++i)
        next.value[i] = step.arithmetic.next(activation, sum[i], drive);
    });
  }
  *Pack<Value>::at(step.to + Index{piece} * step.stride + first_member) = next;
}

template <class Value>
struct ResidentStep {
  ResidentSlices<Value> slices;
  Step<Value> start;
  int steps;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION int scratch_bytes() const {
    return 2 * slices.largest_part * static_cast<int>(sizeof(Value));
  }

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team) const {
    Part const part = slices.parts(team.league_rank());
    Part const end = slices.parts(team.league_rank() + 1);
    int const thread = team.team_rank();
    int const threads = team.team_size();
    int const neurons = end.neuron - part.neuron;
    int const lanes = (end.slice - part.slice) * slice_lanes;
    auto* const values = static_cast<Value*>(team.team_shmem().get_shmem(scratch_bytes()));
    for (int i = thread; i < neurons; i += threads) values[i] = start.from[part.neuron + i];
    team.team_barrier();

    int from = 0;  // An offset, not a pointer, so that the compiler knows accesses are to scratch.
    Step<Value> step = start;
    for (; step.tick < start.tick + steps; ++step.tick, from = neurons - from) {
      int const to = neurons - from - part.neuron;
      for (int i = thread; i < lanes; i += threads) {
        Index const lane = Index{part.slice} * slice_lanes + i;
        int const piece = slices.pieces(lane);
        auto const sum = Lane(slices, lane).template sum<6, false>(values + from);
        if (piece >= step.neurons) {
          step.partial(piece, 0) = sum;
        } else if (piece != no_piece) {
          values[to + piece] = step.next(piece, 0, sum);
        }
      }
      team.team_barrier();
      if (part.long_neuron == end.long_neuron) continue;
      for (int i = part.long_neuron + thread; i < end.long_neuron; i += threads) {
        values[to + step.long_neurons[i]] = step.folded_and_joined(i);
      }
      team.team_barrier();
    }
    Value* const last = steps % 2 == 0 ? start.from : start.to;
    for (int i = thread; i < neurons; i += threads) last[part.neuron + i] = values[from + i];
    team.team_barrier();  // The scratch may serve another part next.
  }
};

}  // namespace

template <class Value>
void SliceLanes<Value>::step_one(Exec const& exec, WholeSlices<Value> const& slices,
                                 Step<Value> const& step) {
  Kokkos::parallel_for(
      "yoke::neural::step_slices", by_argument(Range(exec, 0, slices.pieces.size())),
      KOKKOS_LAMBDA(Index lane) {
        int const piece = streamed(&slices.pieces(lane));
        auto const sum = Lane(slices, lane).template sum<12, true>(step.from);
        if (piece != no_piece) step.deliver(piece, sum);
      });
}

// Processes the members in panels one cache line wide, since one panel's values fit in the GPU's
// cache when the whole batch's would not.
template <class Value>
void SliceLanes<Value>::step_batch(Exec const& exec, WholeSlices<Value> const& slices,
                                   Step<Value> const& step) {
  int const packs = step.stride / Pack<Value>::size;
  int const panel_bits = packs > 4 ? 3 : (packs > 2 ? 2 : packs - 1);
  Index const of_panel = static_cast<Index>(slices.pieces.size()) << panel_bits;
  Index const threads = of_panel * math::divide_up(packs, 1 << panel_bits);
  Kokkos::parallel_for(
      "yoke::neural::step_batch", by_argument(Range(exec, 0, threads)), KOKKOS_LAMBDA(Index i) {
        Index const panel = i / of_panel;
        Index const lane = (i - panel * of_panel) >> panel_bits;
        auto const pack = static_cast<int>((panel << panel_bits) + (i & ((1 << panel_bits) - 1)));
        int const piece = slices.pieces(lane);
        if (piece == no_piece || pack >= packs) return;
        step_pack(Lane(slices, lane), step, piece, pack * Pack<Value>::size);
      });
}

template <class Value>
void SliceLanes<Value>::run_resident(Exec const& exec, ResidentSlices<Value> const& slices,
                                     Step<Value> const& step, int steps) {
  constexpr int most_threads = 1024;
  ResidentStep<Value> const kernel{slices, step, steps};
  // Takes the fewest passes over a part that the team size allows, and balances them.
  int const rounds = math::divide_up(slices.largest_part, most_threads);
  int const threads = round_up(math::divide_up(slices.largest_part, rounds), slice_lanes);
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<most_threads, 1>>;
  auto const policy = Policy(exec, slices.parts.extent_int(0) - 1, team_threads(threads))
                          .set_scratch_size(0, Kokkos::PerTeam(kernel.scratch_bytes()));
  Kokkos::parallel_for("yoke::neural::run_resident", by_argument(policy), kernel);
}

template struct SliceLanes<float>;
template struct SliceLanes<std::int16_t>;
template struct SliceLanes<std::int8_t>;

}  // namespace yoke::neural
