#include "core/threads.hpp"
#include "data.hpp"
#include "yoke/core/detail/packed.hpp"

namespace yoke::probe {
namespace {

constexpr Index matrix_values = Index{128} * 128;

template <class Space>
struct Operands {
  Vector<float, Space> a, b, c;
};

void add(Exec const& exec, Operands<DeviceSpace> const& at, Index first, Index count) {
  using Quad = Packed<float, 4>;
  float const* const a = at.a.data() + first;
  float const* const b = at.b.data() + first;
  float* const c = at.c.data() + first;
  Kokkos::parallel_for(
      "yoke::probe::add", Range(exec, 0, count / Quad::size), KOKKOS_LAMBDA(Index quad) {
        Quad sum = *Quad::at(a + Quad::size * quad);
        Quad const other = *Quad::at(b + Quad::size * quad);
        for (int i = 0; i < Quad::size; ++i) sum.value[i] += other[i];
        *Quad::at(c + Quad::size * quad) = sum;
      });
}

// The sums cycle through a pool of matrices that is too large to stay in cache.
class Sums {
 public:
  explicit Sums(Bench& bench)
      : bench_(bench),
        total_(bench.config.sums * matrix_values),
        pool_(std::min(total_, most_values(bench.config) / 2 / matrix_values * matrix_values)),
        left_(bench.config, 4),
        right_(bench.config, 5),
        device_(operands<DeviceSpace>()),
        host_(operands<PinnedSpace>()) {}

  void on_device(char const* way, bool batched) {
    measure({tasks::sums, way, 0, Ceiling::memory, bytes(3)}, batched, device_.c,
            [&](Index first, Index count) { add(exec_, device_, first, count); });
  }

  void with_copies(char const* way, bool batched) {
    Case const what{tasks::copied_sums, way, 0, Ceiling::link, bytes(2)};
    if (!bench_.has_device_for(what)) return;
    Kokkos::deep_copy(device_.a, 0.0F);
    Kokkos::deep_copy(device_.b, 0.0F);
    measure(what, batched, host_.c, [&](Index first, Index count) {
      Kokkos::deep_copy(exec_, part(device_.a, first, count), part(host_.a, first, count));
      Kokkos::deep_copy(exec_, part(device_.b, first, count), part(host_.b, first, count));
      add(exec_, device_, first, count);
      Kokkos::deep_copy(exec_, part(host_.c, first, count), part(device_.c, first, count));
    });
  }

  void on_host(char const* way, bool threaded) {
    measure({tasks::host_sums, way, 0, Ceiling::host_memory, bytes(3)}, true, host_.c,
            [&](Index /*first*/, Index count) {
              auto const share = [&](int thread, int threads) {
                Index const end = count * (thread + 1) / threads;
                YOKE_INDEPENDENT
                for (Index i = count * thread / threads; i < end; ++i)
                  host_.c(i) = host_.a(i) + host_.b(i);
              };
              threaded ? on_host_threads(share) : share(0, 1);
            });
  }

 private:
  template <class Space>
  [[nodiscard]] Operands<Space> operands() const {
    return {filled<Space>(exec_, pool_, left_), filled<Space>(exec_, pool_, right_),
            blank<Space>(pool_)};
  }

  [[nodiscard]] double bytes(int matrices) const {
    return 4.0 * matrices * static_cast<double>(total_);
  }

  template <class View, class Add>
  void measure(Case const& what, bool batched, View const& output, Add const& add_some) {
    Index const piece = batched ? pool_ : matrix_values;
    auto const queue = [&] {
      for (Index done = 0; done < total_; done += piece)
        add_some(done % pool_, std::min(piece, total_ - done));
    };
    measure_on(bench_, exec_, what, queue, output, [&](Index i) { return left_(i) + right_(i); });
  }

  Bench& bench_;
  Exec exec_;
  Index total_, pool_;  // Both count floats.
  Pattern left_, right_;
  Operands<DeviceSpace> device_;
  Operands<PinnedSpace> host_;
};

}  // namespace

void measure_sums(Bench& bench) {
  Sums sums(bench);
  sums.on_device("a launch each", false);
  sums.on_device("batched", true);
  sums.with_copies("a launch each", false);
  sums.with_copies("batched", true);
  sums.on_host("one thread", false);
  sums.on_host("all threads", true);
}

}  // namespace yoke::probe
