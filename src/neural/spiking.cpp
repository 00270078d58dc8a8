#include "spiking.hpp"

#include <algorithm>
#include <cmath>

#include "transfer/device.hpp"
#include "yoke/core/math.hpp"
#include "yoke/core/random.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::neural {
namespace {

using Count = unsigned long long;  // CUDA's atomics take this type. Sums wrap, and so have a sign.

// What some steps without input do to the potentials.
struct Propagator {
  [[nodiscard]] YOKE_INLINE Propagator then(Propagator const& next) const {
    return {next.keep_v * keep_v, next.keep_g * keep_g, next.keep_v * feed + next.feed * keep_g};
  }

  double keep_v, keep_g, feed;
};

// A matrix exponential by its series and squaring, which has the same bits on any host, and needs
// no special case for equal time constants.
Propagator propagator_of(SpikingModel const& model) {
  double leak = model.step / model.membrane_time;
  double decay = model.step / model.synapse_time;
  int squarings = 0;
  for (; std::max(leak, decay) > 0.5; ++squarings) {
    leak /= 2;
    decay /= 2;
  }
  Propagator sum = {1, 1, 0};
  for (int order = 20; order > 0; --order) {
    Propagator const term = sum.then({-leak / order, -decay / order, leak / order});
    sum = {1 + term.keep_v, 1 + term.keep_g, term.feed};
  }
  for (; squarings > 0; --squarings) sum = sum.then(sum);
  return sum;
}

struct alignas(16) Potentials {
  double v, g;  // v counts from where the neuron would settle.
};

// A neuron's constants, with potentials that count from there too.
struct Traits {
  double threshold, reset;
  float kick_chance;
  int refractory;
};

// Kernels capture this by value.
struct Arrays {
  int neurons, cells, steps, ahead;  // The last two are those of an epoch.
  std::uint64_t seed;
  Propagator one_step, whole_epoch;
  double most_feed;   // No step of an epoch has a larger Propagator::feed.
  double kick, unit;  // mV. Weights are whole numbers of the unit.
  Count max_spikes;
  bool has_one_thread;

  Traits const* traits;  // (neuron)
  std::int64_t const* starts;
  int const* targets;
  std::int64_t const* weights;
  int const* delays;
  bool shares_delay;

  Potentials* potentials;  // (cell)
  int* waits;              // (cell)
  Count* inputs;           // (epoch ahead, cell, step)
  unsigned* arrivals;      // (epoch ahead, cell), a bit for each step that has input
  Spike* spikes;
  Count* marks;  // The spikes so far; and then those before each epoch of this call, and after it.
};

// A decayed potential would end up subnormal, which slows a core down.
YOKE_INLINE double flushed(double value) { return fabs(value) < 1e-100 ? 0 : value; }

KOKKOS_INLINE_FUNCTION void step_through(Arrays const& all, int cell, Index place, Index first_step,
                                         Traits const& traits, Potentials& now) {
  unsigned const arrivals = all.arrivals[place];
  Count* const inputs = all.inputs + place * all.steps;
  RandomId const id = {all.seed, Purpose::poisson_input,
                       static_cast<std::uint32_t>(cell / all.neurons),
                       static_cast<std::uint32_t>(cell % all.neurons)};
  unsigned kicks = 0;
  for (Index block = first_step / 4; traits.kick_chance > 0 && 4 * block < first_step + all.steps;
       ++block) {
    auto const words = random_words(id, static_cast<std::uint32_t>(block));
    for (int i = 0; i < 4; ++i) {
      Index const step = 4 * block + i - first_step;
      if (step >= 0 && step < all.steps && words[i] * 0x1p-32 < traits.kick_chance)
        kicks |= 1U << step;
    }
  }
  int wait = all.waits[cell];
  for (int step = 0; step < all.steps; ++step) {
    double input = 0;
    if ((arrivals >> step & 1U) != 0) {
      input = all.unit * static_cast<double>(static_cast<std::int64_t>(inputs[step]));
      inputs[step] = 0;
    }
    if (wait > 0) {
      --wait;
      continue;
    }
    now.v = fma(all.one_step.keep_v, now.v, all.one_step.feed * now.g);
    now.g = fma(all.one_step.keep_g, now.g, input);
    if (now.v > traits.threshold) {
      Count const number = Kokkos::atomic_fetch_add(all.marks, Count{1});
      if (number < all.max_spikes) all.spikes[number] = (first_step + step) * all.cells + cell;
      now = {traits.reset, 0};
      wait = traits.refractory > 0 ? traits.refractory - 1 : 0;
    } else if ((kicks >> step & 1U) != 0) {
      now.v += all.kick;
    }
  }
  all.waits[cell] = wait;
  all.arrivals[place] = 0;
}

// Most cells have no input in an epoch, and cannot reach their threshold. They cross it in one
// jump.
void integrate(Exec const& exec, Arrays const& all, Index epoch, int mark) {
  constexpr int stretch =
      256 / team_threads(256);  // The cells of a core's task, or a GPU's thread.
  Index const first_place = epoch % all.ahead * all.cells;
  bool const flushes = epoch % 64 == 0;  // Its branches are hard to predict.
  Kokkos::parallel_for(
      "yoke::neural::integrate", Range(exec, 0, (Index{all.cells} + stretch - 1) / stretch),
      KOKKOS_LAMBDA(Index task) {
        if (all.marks[mark] > all.max_spikes) return;
        Propagator const jump = all.whole_epoch;
        double const most_feed = all.most_feed;
        auto cell = static_cast<int>(task * stretch);
        int const end = all.cells - cell < stretch ? all.cells : cell + stretch;
        for (int neuron = cell % all.neurons; cell < end;
             ++cell, neuron = neuron + 1 < all.neurons ? neuron + 1 : 0) {
          Traits const& traits = all.traits[neuron];
          Potentials now = all.potentials[cell];
          // These are the potentials' positive parts, twice over and without a branch.
          double const highest = fma(most_feed, now.g + fabs(now.g), now.v + fabs(now.v));
          if ((all.arrivals[first_place + cell] | all.waits[cell]) != 0 || traits.kick_chance > 0 ||
              highest >= 2 * traits.threshold) {
            step_through(all, cell, first_place + cell, epoch * all.steps, traits, now);
          } else {
            now = {fma(jump.keep_v, now.v, jump.feed * now.g), jump.keep_g * now.g};
          }
          all.potentials[cell] = flushes ? Potentials{flushed(now.v), flushed(now.g)} : now;
        }
      });
}

// Sends the spikes since the mark to their targets, as far as they arrive from `next_epoch` on.
void deliver(Exec const& exec, Arrays const& all, Index next_epoch, int mark) {
  int const teams = transfer::multiprocessors() * team_threads(4);
  auto const first_slot = static_cast<int>(next_epoch % all.ahead);
  Kokkos::parallel_for(
      "yoke::neural::deliver", Teams(exec, teams, team_threads(256)),
      KOKKOS_LAMBDA(Team const& team) {
        Count const end = all.marks[0];
        if (team.league_rank() == 0 && team.team_rank() == 0) all.marks[mark + 1] = end;
        if (end > all.max_spikes) return;
        for (Count number = all.marks[mark] + team.league_rank(); number < end; number += teams) {
          Spike const spike = all.spikes[number];
          auto const age = static_cast<int>(next_epoch * all.steps - spike / all.cells);
          auto const cell = static_cast<int>(spike % all.cells);
          int const neuron = cell % all.neurons;
          for (Index i = all.starts[neuron] + team.team_rank(); i < all.starts[neuron + 1];
               i += team.team_size()) {
            int const due = all.delays[all.shares_delay ? 0 : i] - age;
            if (due < 0) continue;
            int const slot = first_slot + due / all.steps;
            Index const place = Index{slot < all.ahead ? slot : slot - all.ahead} * all.cells +
                                (cell - neuron) + all.targets[i];
            Count* const input = all.inputs + place * all.steps + due % all.steps;
            unsigned const bit = 1U << due % all.steps;
            if (all.has_one_thread) {
              *input += all.weights[i];
              all.arrivals[place] |= bit;
            } else {
              Kokkos::atomic_add(input, static_cast<Count>(all.weights[i]));
              Kokkos::atomic_fetch_or(all.arrivals + place, bit);
            }
          }
        }
      });
}

// Returns the finest power of two in which no neuron's input in a step can overflow.
double unit_for(SpikingModel const& model) {
  std::vector<double> totals(model.neurons.size());
  for (std::size_t i = 0; i < model.axons.targets.size(); ++i)
    totals[model.axons.targets[i]] += std::abs(model.axons.weights[i]);
  return std::ldexp(
      1.0, std::ilogb(std::max(*std::max_element(totals.begin(), totals.end()), 1.0)) - 61);
}

class DeviceNetwork final : public SpikingNetwork {
 public:
  explicit DeviceNetwork(SpikingModel const& model) {
    all_.neurons = static_cast<int>(model.neurons.size());
    all_.cells = static_cast<int>(model.cells());
    all_.steps = model.epoch_steps();
    all_.ahead = model.epochs_ahead();
    all_.seed = model.seed;
    all_.one_step = propagator_of(model);
    all_.whole_epoch = {1, 1, 0};
    for (int step = 0; step < all_.steps; ++step) {
      all_.whole_epoch = all_.whole_epoch.then(all_.one_step);
      all_.most_feed = std::max(all_.most_feed, all_.whole_epoch.feed);
    }
    all_.kick = model.kick;
    all_.unit = unit_for(model);
    all_.max_spikes = model.max_spikes;
    all_.has_one_thread = exec_.concurrency() == 1;
    std::vector<Traits> traits;
    std::vector<Potentials> start;
    for (auto const& [current, chance, refractory] : model.neurons) {
      double const settled = model.rest + current;
      traits.push_back({model.threshold - settled, model.reset - settled,
                        static_cast<float>(chance), refractory});
      start.push_back({model.start - settled, 0});
    }
    start.resize(all_.cells);
    for (int cell = all_.neurons; cell < all_.cells; ++cell)
      start[cell] = start[cell - all_.neurons];
    std::vector<std::int64_t> weights(model.axons.weights.size());
    std::transform(model.axons.weights.begin(), model.axons.weights.end(), weights.begin(),
                   [&](double weight) { return std::llround(weight / all_.unit); });
    all_.traits = keep(copied(exec_, "yoke::neural::traits", traits));
    all_.starts = keep(borrowed(exec_, "yoke::neural::axon_starts", model.axons.starts));
    all_.targets = keep(borrowed(exec_, "yoke::neural::targets", model.axons.targets));
    all_.weights = keep(copied(exec_, "yoke::neural::weights", weights));
    all_.delays = keep(borrowed(exec_, "yoke::neural::delays", model.axons.delays));
    all_.shares_delay = model.axons.delays.size() == 1;
    all_.potentials = keep(copied(exec_, "yoke::neural::potentials", start));
    std::size_t const places = std::size_t{1} * all_.ahead * all_.cells;
    all_.waits = keep(DeviceVector<int>(labelled(exec_, "yoke::neural::waits"), all_.cells));
    all_.inputs =
        keep(DeviceVector<Count>(labelled(exec_, "yoke::neural::inputs"), places * all_.steps));
    all_.arrivals = keep(DeviceVector<unsigned>(labelled(exec_, "yoke::neural::arrivals"), places));
    all_.spikes = keep(DeviceVector<Spike>(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "yoke::neural::spikes"), all_.max_spikes));
    all_.marks = keep(DeviceVector<Count>(labelled(exec_, "yoke::neural::marks"), most_epochs + 2));
  }

  int advance(int epochs, std::vector<Spike>& spikes) override {
    epochs = std::min(epochs, most_epochs);
    Count const before = spikes.size();
    to_device(exec_, DeviceVector<Count>(all_.marks, 2), {before, before});
    for (int i = 0; i < epochs; ++i) {
      integrate(exec_, all_, epoch_ + i, 1 + i);
      deliver(exec_, all_, epoch_ + i + 1, 1 + i);
    }
    transfer::check_launches();
    auto const marks = to_host(exec_, DeviceVector<Count>(all_.marks + 1, epochs + 1));
    auto const done =
        static_cast<int>(std::upper_bound(marks.begin(), marks.end(), all_.max_spikes) -
                         marks.begin()) -
        1;
    auto const fresh =
        to_host(exec_, DeviceVector<Spike>(all_.spikes + before, marks[done] - before));
    spikes.insert(spikes.end(), fresh.begin(), fresh.end());
    for (int i = 0; i < done; ++i)
      std::sort(spikes.data() + marks[i], spikes.data() + marks[i + 1]);
    epoch_ += done;
    return done;
  }

  [[nodiscard]] SpikingState state() const override {
    return {to_host(exec_, potentials()),
            to_host(exec_, DeviceVector<int>(all_.waits, all_.cells))};
  }

  // The input that is on its way follows from the last spikes.
  void restore(SpikingState const& state, std::int64_t epochs,
               std::vector<Spike> const& spikes) override {
    to_device(exec_, potentials(), state.potentials);
    to_device(exec_, DeviceVector<int>(all_.waits, all_.cells), state.waits);
    epoch_ = epochs;
    std::vector<Spike> const recent(
        std::lower_bound(spikes.begin(), spikes.end(),
                         (epochs - all_.ahead) * all_.steps * all_.cells),
        spikes.end());
    to_device(exec_, DeviceVector<Spike>(all_.spikes, recent.size()), recent);
    to_device(exec_, DeviceVector<Count>(all_.marks, 2), {recent.size(), 0});
    deliver(exec_, all_, epochs, 1);
    transfer::check_launches();
  }

 private:
  template <class View>
  typename View::pointer_type keep(View const& view) {
    views_.push_back(std::make_shared<View>(view));
    return view.data();
  }

  [[nodiscard]] DeviceVector<double> potentials() const {
    return DeviceVector<double>(reinterpret_cast<double*>(all_.potentials),
                                std::size_t{2} * all_.cells);
  }

  transfer::Stream stream_;
  Exec exec_ = stream_.exec();
  std::vector<std::shared_ptr<void>> views_;
  Arrays all_ = {};
  Index epoch_ = 0;
};

}  // namespace

int SpikingModel::epoch_steps() const {
  constexpr int bits_of_arrivals = 32;
  return std::min(*std::min_element(axons.delays.begin(), axons.delays.end()), bits_of_arrivals);
}

int SpikingModel::epochs_ahead() const {
  return math::divide_up(*std::max_element(axons.delays.begin(), axons.delays.end()),
                         epoch_steps());
}

double SpikingModel::device_bytes() const {
  return static_cast<double>(cells()) * (20 + epochs_ahead() * (8.0 * epoch_steps() + 4)) +
         32.0 * static_cast<double>(neurons.size()) +
         16.0 * static_cast<double>(axons.targets.size()) + 8.0 * static_cast<double>(max_spikes);
}

std::unique_ptr<SpikingNetwork> make_spiking_network(SpikingModel const& model) {
  return std::make_unique<DeviceNetwork>(model);
}

}  // namespace yoke::neural
