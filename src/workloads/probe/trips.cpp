#include <deque>
#include <numeric>

#include "data.hpp"
#include "neural/batch_launcher.hpp"
#include "neural/persistent_kernel.hpp"
#include "yoke/neural/policy.hpp"

// Times round trips through the same inference code that the evolve workload uses.
namespace yoke::probe {
namespace {

using namespace neural;

struct Load {
  char const* task;
  int networks;
  Shape shape;
};

constexpr Load empty_load{tasks::empty_trip, 1, {Cell::rnn, 1, 0, 1}};
constexpr Load small_load{tasks::small_trip, 512, {Cell::rnn, 24, 32, 4}};
constexpr Load large_load{tasks::large_trip, 512, {Cell::rnn, 24, 256, 4}};

// The weights are small so that no action saturates, which would hide an error.
YOKE_INLINE float gene(Pattern pattern, Index i) { return (pattern(i) - 2.5F) / 128; }

DeviceVector<float> genes_of(Exec const& exec, Load const& load, Pattern pattern) {
  auto genes = blank(Index{load.networks} * load.shape.genes());
  Kokkos::parallel_for(
      "yoke::probe::genes", Range(exec, 0, genes.extent_int(0)),
      KOKKOS_LAMBDA(Index i) { genes(i) = gene(pattern, i); });
  return genes;
}

// One round trip takes observations in host memory to actions in host memory.
class RoundTrip {
 public:
  RoundTrip(Config const& config, Load const& load, Route route, int streams)
      : shape_(load.shape),
        pattern_(config, 3),
        genes_(genes_of(exec_, load, pattern_)),
        scale_(copied(exec_, "yoke::probe::scale", std::vector(shape_.inputs, 1.0F))),
        mean_(blank(shape_.inputs)),
        slots_(exec_, shape_, load.networks),
        chosen_(load.networks) {
    std::iota(chosen_.begin(), chosen_.end(), 0);
    for (int const slot : chosen_) std::fill_n(slots_.observation(slot), shape_.inputs, 1.0F);
    Kokkos::fence();  // Other streams use all this next.
    DeviceMatrix<float const> const genomes(genes_.data(), load.networks, shape_.genes());
    Networks const networks{shape_, genomes, mean_, scale_, {}};
    if (route.launch == Launch::persistent) persistent_.emplace(slots_).use(networks);
    for (int i = 0; i < streams && !persistent_; ++i)
      launchers_.emplace_back(slots_, route).use(networks);
  }

  void operator()() {
    for (int const slot : chosen_) {
      slots_.post(slot, {slot, neural::no_stats, 0});
      if (persistent_) persistent_->ring(slot);
    }
    int const* next = chosen_.data();
    for (BatchLauncher& launcher : launchers_) {
      int const count = static_cast<int>(chosen_.size() / launchers_.size());
      wait_until([&] { return launcher.ready(); });
      launcher.send(std::exchange(next, next + count), count);
    }
    for (int const slot : chosen_) wait_until([&] { return slots_.answer(slot) != nullptr; });
  }

  [[nodiscard]] bool right() const {
    return std::all_of(chosen_.begin(), chosen_.end(), [&](int slot) {
      std::vector<float> genome(shape_.genes());
      for (int i = 0; i < shape_.genes(); ++i)
        genome[i] = gene(pattern_, Index{slot} * shape_.genes() + i);
      Controller host(
          {shape_, genome, std::vector(shape_.inputs, 0.0F), std::vector(shape_.inputs, 1.0F)});
      auto const& expected = host.act(std::vector(shape_.inputs, 1.0F));
      return std::equal(expected.begin(), expected.end(), slots_.answer(slot));
    });
  }

 private:
  template <class Condition>
  void wait_until(Condition const& met) {
    if (met()) return;
    for (Stopwatch const waited; !met();) {
      if (persistent_) persistent_->keep_alive();
      for (BatchLauncher& launcher : launchers_)
        [[maybe_unused]] bool const idle = !launcher.is_direct() && launcher.idle();
      if (waited.seconds() > 10) throw std::runtime_error("the device does not answer");
    }
  }

  Exec exec_;
  Shape shape_;
  Pattern pattern_;
  DeviceVector<float> genes_, scale_, mean_;
  Slots slots_;
  std::vector<int> chosen_;
  std::deque<BatchLauncher> launchers_;
  std::optional<PersistentKernel> persistent_;
};

void measure_trip(Bench& bench, Load const& load, std::string const& way, Route route,
                  int streams) {
  Case const what{load.task, way, 0, load.networks > 1 ? Ceiling::memory : Ceiling::none,
                  load.networks > 1 ? 4.0 * load.networks * load.shape.genes() : 0};
  if (!bench.has_device_for(what)) return;
  RoundTrip trip(bench.config, load, route, streams);
  bench.measure(what, std::ref(trip), [&] { return trip.right(); });
}

}  // namespace

void measure_trips(Bench& bench) {
  for (Load const& load : {empty_load, small_load, large_load}) {
    for (std::size_t launch = 0; launch < launch_names.size(); ++launch) {
      for (std::size_t memory = 0; memory < transfer_names.size(); ++memory) {
        Route const route{static_cast<Transfer>(memory), static_cast<Launch>(launch)};
        std::string const way =
            transfer_names.at(memory) + std::string(", ") + launch_names.at(launch);
        if (route.possible()) measure_trip(bench, load, way, route, 1);
      }
    }
  }
  Load split = large_load;
  split.task = tasks::split_trip;
  for (int const streams : {1, 2, 4})
    measure_trip(bench, split, on_streams(streams), {Transfer::mapped, Launch::step}, streams);
}

}  // namespace yoke::probe
