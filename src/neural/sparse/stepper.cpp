#include <algorithm>

#include "bins.hpp"
#include "float_tiles.hpp"
#include "tiles.hpp"
#include "transfer/device.hpp"

namespace yoke::neural {
namespace {

template <class Value, class Connections>
Stepper<Value> launch_by_launch(Layout layout, Connections const& connections,
                                void (*kernel)(Exec const&, Connections const&,
                                               Step<Value> const&)) {
  return {layout, connections.bytes(), [=](Exec const& exec, Step<Value> step, int steps) {
            for (; steps > 0; --steps, step = step.following()) {
              kernel(exec, connections, step);
              join_pieces(exec, step);
            }
          }};
}

template <class Value>
bool stays_resident(WiringStats const& stats, SparseSettings const& settings) {
  int largest = 0;
  for (std::size_t i = 1; i < stats.parts.size(); ++i) {
    largest = std::max(largest, stats.parts[i] - stats.parts[i - 1]);
  }
  if (settings.batch > 1 || largest > most_resident<Value>) return false;
  if (settings.layout != Layout::automatic) return settings.layout == Layout::resident;
  // It pays if the parts fill the device, or if the largest takes less time than a kernel launch.
  constexpr double connections_of_launch = 16'000;
  return 2 * (stats.parts.size() - 1) > static_cast<std::size_t>(transfer::multiprocessors()) ||
         static_cast<double>(stats.connections) * largest / stats.neurons < connections_of_launch;
}

// The result is even, so that each launch leaves the values in the buffer where they began.
int resident_steps_of_launch(WiringStats const& stats) {
  constexpr double barrier_seconds = 4e-6;
  constexpr double connection_seconds = 1e-9;  // On one multiprocessor of a slow GPU.
  auto const parts = static_cast<double>(stats.parts.size() - 1);
  double const busy = std::min(parts, 1.0 * transfer::multiprocessors());
  double const seconds =
      (parts * barrier_seconds + connection_seconds * static_cast<double>(stats.connections)) /
      busy;
  return 2 * std::max(static_cast<int>(transfer::longest_launch_seconds / seconds / 2), 1);
}

template <class Value, class Kernels>
Stepper<Value> in_slices(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
                         SparseSettings const& settings, Arithmetic<Value> const& arithmetic) {
  if (stays_resident<Value>(stats, settings)) {
    ResidentSlices<Value> const slices(exec, stats, wiring, stats.parts, arithmetic);
    int const at_once = resident_steps_of_launch(stats);
    return {Layout::resident, slices.bytes(), [=](Exec const& queue, Step<Value> step, int steps) {
              for (; steps > 0; steps -= at_once, step.tick += at_once)
                Kernels::run_resident(queue, slices, step, std::min(steps, at_once));
            }};
  }
  return launch_by_launch(Layout::slices,
                          WholeSlices<Value>(exec, stats, wiring, {0, stats.neurons}, arithmetic),
                          settings.batch > 1 ? Kernels::step_batch : Kernels::step_one);
}

}  // namespace

template <class Value>
Stepper<Value> make_stepper(Exec const& exec, WiringStats const& stats, Pieces const& wiring,
                            SparseSettings const& settings, Arithmetic<Value> const& arithmetic) {
  bool const may_pay = settings.layout == Layout::automatic && !device_is_host &&
                       !stays_resident<Value>(stats, settings);
  if constexpr (Arithmetic<Value>::whole) {
    if (settings.batch == 1 && (may_pay || settings.layout == Layout::bins)) {
      if (auto const plan = plan_bins(exec, stats, wiring, may_pay)) {
        return launch_by_launch(Layout::bins, SourceBins<Value>(exec, *plan, wiring, arithmetic),
                                step_bins<Value>);
      }
    }
  }
  if (settings.batch == 1 && (may_pay || settings.layout == Layout::tiles)) {
    if constexpr (Arithmetic<Value>::whole) {
      auto const plan = cut_into_tiles(stats, transfer::multiprocessors());
      if (!may_pay || plan.back().end <= stats.connections / 5 * 6) {
        return launch_by_launch(Layout::tiles, Tiles<Value>(exec, stats, wiring, plan, arithmetic),
                                step_tiles<Value>);
      }
    } else if (stats.neurons <= FloatTiles::most_neurons &&
               stats.connections <= FloatTiles::most_connections) {
      WholeSlices<float> const slices(exec, stats, wiring, {0, stats.neurons}, arithmetic);
      return launch_by_launch(Layout::tiles, FloatTiles(exec, slices, transfer::multiprocessors()),
                              step_float_tiles);
    }
  }
  if constexpr (device_is_host) {
    if (!settings.gpu_kernels) {
      return in_slices<Value, SliceCores<Value>>(exec, stats, wiring, settings, arithmetic);
    }
  }
  return in_slices<Value, SliceLanes<Value>>(exec, stats, wiring, settings, arithmetic);
}

template Stepper<float> make_stepper(Exec const&, WiringStats const&, Pieces const&,
                                     SparseSettings const&, Arithmetic<float> const&);
template Stepper<std::int16_t> make_stepper(Exec const&, WiringStats const&, Pieces const&,
                                            SparseSettings const&, Arithmetic<std::int16_t> const&);
template Stepper<std::int8_t> make_stepper(Exec const&, WiringStats const&, Pieces const&,
                                           SparseSettings const&, Arithmetic<std::int8_t> const&);

}  // namespace yoke::neural
