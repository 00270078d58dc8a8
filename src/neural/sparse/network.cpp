#include <algorithm>
#include <limits>

#include "activity.hpp"
#include "core/huge_pages.hpp"
#include "requirements.hpp"
#include "transfer/graph.hpp"
#include "yoke/neural/sparse_kernels.hpp"

namespace yoke::neural {
namespace {

// Converts the caller's floats to the stored values in step.from if `inwards`, and otherwise back.
template <bool inwards, class Value>
void convert(Exec const& exec, Step<Value> const& step, DeviceVector<float> const& values) {
  Kokkos::parallel_for(
      "yoke::neural::convert", Range(exec, 0, static_cast<Index>(values.size())),
      KOKKOS_LAMBDA(Index i) {
        Value& stored = step.from[i / step.members * step.stride + i % step.members];
        if (inwards) {
          stored = step.arithmetic.value(values(i));
        } else {
          values(i) = step.arithmetic.real(stored);
        }
      });
}

// Owns the device memory that a Ports points to.
struct PortTable {
  PortTable(Exec const& exec, std::vector<int> const& neurons, int members, int steps)
      : table(labelled(exec, "yoke::neural::port_table"), steps * neurons.size() * members) {
    if (neurons.empty()) return;
    auto const [first, last] = std::minmax_element(neurons.begin(), neurons.end());
    std::vector<int> columns(*last - *first + 1, Ports::none);
    int count = 0;
    for (int const neuron : neurons) columns[neuron - *first] = count++;
    column = copied(exec, "yoke::neural::port_columns", columns);
    ports = {*first, *last + 1, column.data(), table.data(), count, members};
  }

  [[nodiscard]] Index size(Index steps) const { return steps * ports.columns * ports.members; }
  [[nodiscard]] DeviceVector<float> rows(int steps) const {
    return Kokkos::subview(table, std::pair(Index{0}, size(steps)));
  }

  DeviceVector<float> table;
  DeviceVector<int> column;
  Ports ports;
};

// How many steps' inputs and outputs are buffered on the device at once.
int steps_at_once(SparseSettings const& settings) {
  constexpr std::size_t most_values = 1 << 22;
  std::size_t const of_step = (settings.inputs.size() + settings.outputs.size()) * settings.batch;
  if (of_step == 0) return std::numeric_limits<int>::max();
  return static_cast<int>(std::clamp<std::size_t>(most_values / of_step, 1, 4096));
}

class DeviceNetwork : public SparseNetwork {
 public:
  virtual void advance_in_place(DeviceVector<float> const& values, int steps) = 0;
};

template <class Value>
class Network final : public DeviceNetwork {
 public:
  Network(WiringStats const& stats, Pieces const& wiring, SparseSettings const& settings)
      : facts_{stats.neurons, stats.connections, stats.fan_ins,
               choose_scales(settings, stats.largest_weight)},
        step_{{settings.activation, facts_.scales},
              stats.neurons,
              settings.batch,
              settings.batch == 1 ? 1 : round_up(settings.batch, pack_bytes / sizeof(Value))},
        stepper_(make_stepper(exec(), stats, wiring, settings, step_.arithmetic)),
        // The padding lets a CPU's vector loads run past the last value.
        values_(in_huge_pages<Value>(
            exec(), "yoke::neural::values",
            2 * 128 * math::divide_up(Index{stats.neurons} * step_.stride + 32, 128))),
        partials_(labelled(exec(), "yoke::neural::partials"),
                  Index{stats.pieces() - stats.neurons} * step_.stride),
        long_neurons_(copied(exec(), "yoke::neural::long_neurons", stats.long_neurons)),
        long_starts_(copied(exec(), "yoke::neural::long_starts", stats.long_starts)),
        hubs_(copied(exec(), "yoke::neural::hubs", stats.hubs)),
        biases_(copied(exec(), "yoke::neural::biases", settings.bias)),
        clock_(labelled(exec(), "yoke::neural::clock"), 1),
        at_once_(steps_at_once(settings)),
        inputs_(exec(), settings.inputs, settings.shared_feed ? 1 : settings.batch, at_once_),
        outputs_(exec(), settings.outputs, settings.batch, at_once_),
        log_(exec(), 1024),
        partners_(settings.partners) {
    step_.from = values_.data();
    step_.to = values_.data() + values_.size() / 2;
    step_.long_count = long_neurons_.extent_int(0);
    step_.long_neurons = long_neurons_.data();
    step_.long_starts = long_starts_.data();
    step_.hub_count = hubs_.extent_int(0);
    step_.hubs = hubs_.data();
    step_.partials = partials_.data();
    step_.bias = settings.bias[0];
    step_.biases = settings.bias.size() > 1 ? biases_.data() : nullptr;
    step_.inputs = inputs_.ports;
    step_.outputs = outputs_.ports;
    step_.clock = clock_.data();
    facts_.layout = stepper_.layout;
    facts_.bytes =
        stepper_.bytes + bytes_of(values_, partials_, long_neurons_, long_starts_, biases_,
                                  inputs_.table, inputs_.column, outputs_.table, outputs_.column);
    if (stepper_.layout != Layout::resident) record_graphs();
    log_.take(exec(), step_, 0, nullptr);  // A warm-up: a GPU loads a kernel at its first launch.
    transfer::check_launches();
    exec().fence();  // The wiring is freed next.
  }

  [[nodiscard]] SparseFacts const& facts() const override { return facts_; }

  void set_values(std::vector<float> const& values) override {
    require(values.size() == value_count(), "a value for each neuron and member");
    fill_from_host(exec(), current(), [&](Value* stored) {
      for_values(
          [&](Index given, Index at) { stored[at] = step_.arithmetic.value(values[given]); });
    });
  }

  [[nodiscard]] std::vector<float> values() const override {
    auto const stored = on_host(exec(), current());
    std::vector<float> values(value_count());
    for_values([&](Index given, Index at) { values[given] = step_.arithmetic.real(stored(at)); });
    return values;
  }

  Trace advance(int steps, std::vector<float> const& feed,
                std::vector<int> const& samples) override {
    require(steps >= 0 && std::is_sorted(samples.begin(), samples.end()) &&
                (samples.empty() || (samples.front() >= 0 && samples.back() <= steps)),
            "samples that rise from 0 to the steps");
    if (samples.size() > log_.capacity()) log_ = ActivityLog(exec(), samples.size());
    Trace trace;
    std::size_t sample = 0;
    int first = 0;
    do {
      int const count = std::min(at_once_, steps - first);
      load_feed(feed, first, count);
      int done = 0;
      for (; sample < samples.size() && samples[sample] <= first + count; ++sample) {
        queue(done, samples[sample] - first);
        done = samples[sample] - first;
        log_.take(exec(), step_, static_cast<int>(sample), partners_.get());
      }
      queue(done, count);
      transfer::check_launches();
      auto const outputs = to_host(exec(), outputs_.rows(count));
      trace.outputs.insert(trace.outputs.end(), outputs.begin(), outputs.end());
      first += count;
    } while (first < steps);
    if (!samples.empty()) {
      double const values = 1.0 * step_.neurons * (partners_ ? partners_->batch : step_.members);
      trace.activity = log_.read(exec(), samples.size(), values, partners_.get());
    }
    return trace;
  }

  void advance_in_place(DeviceVector<float> const& values, int steps) override {
    require(values.size() == value_count(), "a value for each neuron and member");
    convert<true>(exec(), step_, values);
    advance(steps, {}, {});
    convert<false>(exec(), step_, values);
    exec().fence();  // The caller's stream reads them next.
  }

 private:
  struct Recorded {
    int side, steps;
    transfer::Graph graph;
  };

  [[nodiscard]] Exec const& exec() const { return stream_.exec(); }
  [[nodiscard]] std::size_t value_count() const { return Index{step_.neurons} * step_.members; }
  [[nodiscard]] int side() const { return step_.from == values_.data() ? 0 : 1; }
  [[nodiscard]] DeviceVector<Value> current() const {
    return DeviceVector<Value>(step_.from, values_.size() / 2);
  }

  template <class Visit>
  void for_values(Visit const& visit) const {
    for (Index neuron = 0; neuron < step_.neurons; ++neuron) {
      for (int member = 0; member < step_.members; ++member) {
        visit(neuron * step_.members + member, neuron * step_.stride + member);
      }
    }
  }

  void record_graphs() {
    auto const kernels =
        stepper_.layout == Layout::tiles ? transfer::Kernels::overlap : transfer::Kernels::in_turn;
    Step<Value> step = step_;
    for (int const side : {0, 1}) {
      for (int const steps : {64, 8}) {
        auto const queue = [this, step, steps] { stepper_.queue(exec(), step, steps); };
        graphs_.push_back({side, steps, {stream_, queue, kernels}});
      }
      std::swap(step.from, step.to);
    }
  }

  void load_feed(std::vector<float> const& feed, int first, int count) {
    if (inputs_.size(count) == 0) return;
    Index const given = std::min<Index>(inputs_.size(first), feed.size());
    std::vector<float> rows(inputs_.size(count));
    std::copy_n(feed.begin() + given, std::min(rows.size(), feed.size() - given), rows.begin());
    to_device(exec(), inputs_.rows(count), rows);
  }

  void set_clock(int time) {
    if (inputs_.size(1) + outputs_.size(1) > 0) Kokkos::deep_copy(exec(), clock_, time);
  }

  // Queues the steps for rows [time, end) of the port tables, as recorded graphs where they fit.
  void queue(int time, int end) {
    for (Recorded const& recorded : graphs_) {
      for (; recorded.side == side() && end - time >= recorded.steps; time += recorded.steps) {
        set_clock(time);
        recorded.graph.launch();
      }
    }
    if (time == end) return;
    set_clock(time);
    stepper_.queue(exec(), step_, end - time);
    if ((end - time) % 2 != 0) std::swap(step_.from, step_.to);
  }

  transfer::Stream stream_;
  SparseFacts facts_;
  Step<Value> step_;
  Stepper<Value> stepper_;
  DeviceVector<Value> values_;  // (side, neuron, member); the two sides are a double buffer.
  DeviceVector<typename Step<Value>::Sum> partials_;
  DeviceVector<int> long_neurons_, long_starts_, hubs_;
  DeviceVector<float> biases_;
  DeviceVector<int> clock_;
  int at_once_;
  PortTable inputs_, outputs_;
  ActivityLog log_;
  std::shared_ptr<Partners const> partners_;
  std::vector<Recorded> graphs_;  // For each side, the longer graph comes first.
};

template <class Result = SparseNetwork, class AnyWiring>
std::unique_ptr<Result> as_numbered(AnyWiring const& wiring, SparseSettings const& settings) {
  WiringStats const stats(wiring);
  Pieces const pieces(Exec(), stats, wiring);
  if (settings.values == Values::int16) {
    return std::make_unique<Network<std::int16_t>>(stats, pieces, settings);
  }
  if (settings.values == Values::int8) {
    return std::make_unique<Network<std::int8_t>>(stats, pieces, settings);
  }
  return std::make_unique<Network<float>>(stats, pieces, settings);
}

}  // namespace

std::unique_ptr<SparseNetwork> make_network(Wiring const& wiring, SparseSettings const& settings) {
  require_valid(wiring);
  require_valid(settings, wiring.neurons());
  auto renumbered = renumber_if_nearer(wiring, settings, as_numbered<SparseNetwork, Wiring>);
  return renumbered ? std::move(renumbered) : as_numbered(wiring, settings);
}

std::unique_ptr<SparseNetwork> make_network(RandomWiring const& wiring,
                                            SparseSettings const& settings) {
  require_valid(wiring);
  require_valid(settings, wiring.neurons * wiring.networks);
  return as_numbered(wiring, settings);
}

SparseKernel::SparseKernel(Exec const& exec, DeviceVector<std::int64_t const> const& starts,
                           DeviceVector<int const> const& sources,
                           DeviceVector<float const> const& weights,
                           SparseSettings const& settings) {
  Wiring const wiring{to_host(exec, starts), to_host(exec, sources), to_host(exec, weights)};
  require_valid(wiring);
  require_valid(settings, wiring.neurons());
  std::shared_ptr<DeviceNetwork> const network = as_numbered<DeviceNetwork>(wiring, settings);
  advance_ = [network](DeviceVector<float> const& values, int steps) {
    network->advance_in_place(values, steps);
  };
}

void SparseKernel::advance(Exec const& exec, DeviceVector<float> const& values, int steps) const {
  exec.fence();  // The network's own stream reads the values next.
  advance_(values, steps);
}

}  // namespace yoke::neural
