#pragma once

#include <algorithm>
#include <mutex>

#include "cell.hpp"
#include "core/threads.hpp"
#include "slots.hpp"
#include "transfer/occupancy.hpp"

// The device code for one network step, which all the inference kernels share.
namespace yoke::neural {

// A volatile load, which bypasses the L1 cache. That may hold a stale copy of a value that the host
// or a kernel on another stream has written.
template <class T>
YOKE_INLINE T latest(T const& value) {
  return *static_cast<T const volatile*>(&value);
}

// Loads `rows` weights before it uses the first. The kernel is memory-bound, and needs that many
// loads in flight to saturate the bandwidth.
template <int rows>
YOKE_INLINE void add_rows(float const*& weight, int columns, float const*& value, float& sum) {
  float loaded[rows];
  for (int i = 0; i < rows; ++i) loaded[i] = weight[i * columns];
  for (int i = 0; i < rows; ++i) sum = fmaf(loaded[i], value[i], sum);
  weight += rows * columns;
  value += rows;
}

YOKE_INLINE float column_sum(float const* weight, int columns, float const* value, int rows,
                             float sum) {
  for (; rows >= 32; rows -= 32) add_rows<32>(weight, columns, value, sum);
  for (; rows >= 8; rows -= 8) add_rows<8>(weight, columns, value, sum);
  for (; rows >= 1; rows -= 1) add_rows<1>(weight, columns, value, sum);
  return sum;
}

// The layout of a team's scratch memory, as offsets in floats.
struct Scratch {
  explicit Scratch(Shape const& shape)
      : feature(Slots::header_words + shape.inputs),
        input_term(feature + shape.inputs + shape.widest()),
        recurrent_term(input_term + shape.gates() * shape.widest()),
        lane(recurrent_term + shape.gates() * shape.widest()),
        bytes(static_cast<int>(sizeof(float)) * (lane + shape.outputs * readout_lanes)) {}

  int feature, input_term, recurrent_term, lane, bytes;  // The request comes first.
};

// The size of a request and its answer, for a kernel that keeps them in scratch memory too.
inline int mailbox_bytes(Shape const& shape) {
  return static_cast<int>(sizeof(float)) * (Slots::header_words + shape.inputs + shape.outputs);
}

// A team steps one slot's network, with one thread per column so that loads coalesce.
struct TeamStep {
  Networks networks;
  Slots slots;
  Scratch layout = Scratch(networks.shape);

  KOKKOS_INLINE_FUNCTION float* scratch_of(Team const& team) const {
    return static_cast<float*>(team.team_shmem().get_shmem(layout.bytes));
  }

  KOKKOS_INLINE_FUNCTION void in_place(Team const& team, float* scratch, int slot) const {
    (*this)(team, scratch, slot, &slots.requests(slot, 0), &slots.answers(slot, 0));
  }

  KOKKOS_INLINE_FUNCTION void operator()(Team const& team, float* scratch, int slot,
                                         float const* request, float volatile* answer) const {
    Shape const shape = networks.shape;
    int const thread = team.team_rank();
    int const threads = team.team_size();
    float* const feature = scratch + layout.feature;
    float* const lane = scratch + layout.lane;

    for (int i = thread; i < layout.feature; i += threads) {
      scratch[i] = latest(request[i]);
    }
    team.team_barrier();
    float const* const genome = &networks.genomes(math::bit_cast<int>(scratch[0]), 0);
    int const stats_row = math::bit_cast<int>(scratch[1]);
    bool const fresh = math::bit_cast<int>(scratch[2]) == 0;

    for (int i = thread; i < shape.features(); i += threads) {
      if (i < shape.inputs) {
        float const observation = scratch[Slots::header_words + i];
        feature[i] = normalised(observation, networks.mean(i), networks.scale(i));
        if (stats_row != neural::no_stats) add_to_stats(stats_row, i, observation, fresh);
      } else if (shape.cell != Cell::mlp) {
        feature[i] = fresh ? 0.0F : latest(slots.state(slot, i - shape.inputs));
      }
    }
    team.team_barrier();

    if (shape.cell == Cell::mlp) {
      step_layers(team, scratch, genome);
    } else {
      step_cell(team, scratch, genome, slot, fresh);
    }
    Kokkos::memory_fence();  // The slot's next kernel may start as soon as the answer is seen.
    team.team_barrier();

    for (int i = thread; i < shape.outputs * readout_lanes; i += threads) {
      float const* const weight = genome + shape.readout() + i / readout_lanes * shape.features();
      float sum = 0;
      for (int j = i % readout_lanes; j < shape.features(); j += readout_lanes) {
        sum = fmaf(weight[j], feature[j], sum);
      }
      lane[i] = sum;
    }
    team.team_barrier();

    for (int output = thread; output < shape.outputs; output += threads) {
      answer[output] =
          action_from(lane + output * readout_lanes, genome[shape.readout_bias() + output]);
    }
    team.team_barrier();  // The scratch may serve another slot next.
  }

  // These two write the units among the features.
  KOKKOS_INLINE_FUNCTION void step_layers(Team const& team, float* scratch,
                                          float const* genome) const {
    float* const feature = scratch + layout.feature;
    float* const units = feature + networks.shape.inputs;
    float* const sums = scratch + layout.input_term;
    for (int i = 0; i < networks.shape.depth(); ++i) {
      Layer const layer = networks.shape.layer(i);
      for (int unit = team.team_rank(); unit < layer.units; unit += team.team_size()) {
        sums[unit] = column_sum(genome + layer.weights() + unit, layer.units,
                                i == 0 ? feature : units, layer.inputs, genome[layer.bias + unit]);
      }
      team.team_barrier();
      for (int unit = team.team_rank(); unit < layer.units; unit += team.team_size())
        units[unit] = math::tanh(sums[unit]);
      team.team_barrier();
    }
  }

  KOKKOS_INLINE_FUNCTION void step_cell(Team const& team, float* scratch, float const* genome,
                                        int slot, bool fresh) const {
    Shape const& shape = networks.shape;
    int const thread = team.team_rank();
    int const threads = team.team_size();
    float* const feature = scratch + layout.feature;
    float* const input_term = scratch + layout.input_term;
    float* const recurrent_term = scratch + layout.recurrent_term;
    int const columns = shape.columns();
    for (int column = thread; column < columns; column += threads) {
      if (shape.cell == Cell::sparse) {
        input_term[column] = linked_sum(shape, genome, column, feature);
        recurrent_term[column] = 0;
        continue;
      }
      input_term[column] = column_sum(genome + shape.input_weights() + column, columns, feature,
                                      shape.inputs, genome[column]);
      recurrent_term[column] = column_sum(genome + shape.recurrent_weights() + column, columns,
                                          feature + shape.inputs, shape.hidden, 0.0F);
    }
    team.team_barrier();

    for (int unit = thread; unit < shape.hidden; unit += threads) {
      float& output = feature[shape.inputs + unit];
      output = update_unit(slot, unit, input_term + unit, recurrent_term + unit, output, fresh);
    }
  }

  KOKKOS_INLINE_FUNCTION void add_to_stats(int stats_row, int input, double value,
                                           bool fresh) const {
    double& sum = networks.observation_stats(stats_row, input);
    double& squares = networks.observation_stats(stats_row, networks.shape.inputs + input);
    double const old_sum = fresh ? 0.0 : latest(sum);
    double const old_squares = fresh ? 0.0 : latest(squares);
    sum = old_sum + value;
    squares = old_squares + value * value;
  }

  KOKKOS_INLINE_FUNCTION float update_unit(int slot, int unit, float const* input_term,
                                           float const* recurrent_term, float output,
                                           bool fresh) const {
    int const hidden = networks.shape.hidden;
    float memory = 0;
    if (networks.shape.cell == Cell::lstm) {
      if (!fresh) memory = latest(slots.state(slot, hidden + unit));
      output = next_output<Cell::lstm>(input_term, recurrent_term, hidden, output, memory);
      slots.state(slot, hidden + unit) = memory;
    } else if (networks.shape.cell == Cell::gru) {
      output = next_output<Cell::gru>(input_term, recurrent_term, hidden, output, memory);
    } else {
      output = next_output<Cell::rnn>(input_term, recurrent_term, hidden, output, memory);
    }
    slots.state(slot, unit) = output;
    return output;
  }
};

constexpr int max_team_size = 256;

inline int team_size_for(Shape const& shape) {
  return team_threads(std::clamp(round_up(shape.gates() * shape.widest(), 32), 64, max_team_size));
}

// Kokkos fills a table without locking at a kernel's first launch. It also serialises launches with
// a mutex, on which threads would sleep for longer than a launch takes. This lock avoids both.
inline SpinLock launching;

template <class Kernel>
void launch_teams(char const* label, Exec const& exec, int teams, int team_size,
                  Kernel const& kernel) {
  // The bounds leave registers for four of the largest teams per multiprocessor, so 512 slots are
  // one wave on an H100. Requiring four teams would fail on a GPU with too little scratch for them.
  using Policy =
      Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<transfer::assured_resident_threads, 1>>;
  std::lock_guard const turn(launching);
  auto const policy =
      Policy(exec, teams, team_size).set_scratch_size(0, Kokkos::PerTeam(kernel.step.layout.bytes));
  Kokkos::parallel_for(label, by_argument(policy), kernel);
}

}  // namespace yoke::neural
