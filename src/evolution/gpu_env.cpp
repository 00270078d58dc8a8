// A VectorEnv on a GPU: a launch for each step, and a thread for each environment.

#include "core/runtime.hpp"
#include "core/warp_launch.hpp"
#include "env_lanes.hpp"
#include "transfer/memory_check.hpp"
#include "vector_envs.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::evolution {

#ifdef KOKKOS_ENABLE_CUDA
namespace {

// As in the fused kernel, a thread takes all registers, and a team's warps keep to one phase.
constexpr int most_warps = 8;

// The solver reads what it has just written, which is far quicker in scratch memory, if that
// `fits`.
template <bool fits, bool plain>
struct StepEnvs {
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int pack, int number, char* scratch) const {
    int const env = pack * warp_size + number;
    bool const exists = env < all.envs;
    auto lane = all.lane<warp_size, plain>(exists ? env : 0);
    float* const kept = lane.hot_words;
    int const moved = fits && exists ? all.footprint.hot_words * warp_size : 0;
    if (fits) lane.hot_words = reinterpret_cast<float*>(scratch) + number;
    for (int i = 0; i < moved; i += warp_size) lane.hot_words[i] = kept[i];
    bool const steps = exists && all.begin(lane, env, call);
    auto const run = [&](bool /*wanted*/, auto const& phase) YOKE_INLINED {
      any_in_team(true);
      if (steps) phase();
    };
    int unfinished = 0;
    step_physics(lane, all.engine.model.world.position_iterations, unfinished, run);
    if (exists) all.end(lane, env, call, steps);
    for (int i = 0; i < moved; i += warp_size) kept[i] = lane.hot_words[i];
  }

  EnvLanes all;
  EnvCall call;
};

class GpuEnv final : public VectorEnv {
 public:
  GpuEnv(SharedBlueprint const& blueprint, model::Randomization const& ranges, int envs)
      : blueprint_(blueprint), all_(*blueprint, ranges, envs) {
    transfer::require_device_bytes(envs * (all_.footprint.bytes() + sizeof(EnvLane)),
                                   "so many environments");
    gpu = exec_.cuda_device();
    all_.engine = blueprint->placed_by([&](auto const& values) {
      auto const view = copied(exec_, "yoke::evolution::creature", values);
      arrays_.push_back(std::make_shared<std::decay_t<decltype(view)>>(view));
      return view.data();
    });
    words_ =
        DeviceVector<float>(labelled(exec_, "yoke::evolution::env_words"), packs_ * pack_words());
    own_ = DeviceVector<char>(labelled(exec_, "yoke::evolution::env_arrays"), envs * own_bytes());
    lanes_ = DeviceVector<EnvLane>(labelled(exec_, "yoke::evolution::env_lanes"), envs);
    next_ids_ = copied(exec_, "yoke::evolution::env_ids", first_ids(envs));
    all_.words = words_.data();
    all_.own = own_.data();
    all_.lanes = lanes_.data();
    all_.next_ids = next_ids_.data();
  }

  void seed(std::vector<std::optional<std::uint64_t>> const& seeds) override {
    auto ids = to_host(exec_, next_ids_);
    reseed(ids, seeds);
    to_device(exec_, next_ids_, ids);
  }

  void reset(bool const* mask, float* observations) override {
    play({nullptr, mask, false, {observations}});
  }

  void step(float const* actions, bool restarts, StepArrays const& results) override {
    play({actions, nullptr, restarts, results});
  }

  // It reads a copy of the environment's pack.
  [[nodiscard]] Film snapshot(int env) const override {
    std::size_t const pack = env / warp_size;
    std::size_t const first = pack * warp_size;
    std::size_t const end = env + 1;
    auto const part = [&](auto const& view, std::size_t from, std::size_t to) {
      return to_host(exec_, Kokkos::subview(view, std::pair(from, to)));
    };
    auto words = part(words_, pack * pack_words(), (pack + 1) * pack_words());
    auto own = part(own_, first * own_bytes(), end * own_bytes());
    auto lanes = part(lanes_, first, end);
    EnvLanes copy = all_;
    copy.engine = blueprint_->engine;
    copy.words = words.data();
    copy.own = own.data();
    copy.lanes = lanes.data();
    return copy.snapshot<warp_size>(env % warp_size);
  }

 private:
  [[nodiscard]] std::size_t pack_words() const { return warp_size * all_.words_per_lane(); }
  [[nodiscard]] std::size_t own_bytes() const { return all_.footprint.own_bytes; }

  void play(EnvCall const& call) const {
    int const bytes = static_cast<int>(all_.footprint.hot_words * warp_size * sizeof(float));
    int const fitting = transfer::multiprocessor_limits().scratch_bytes * 5 / 6 / bytes;
    int const wanted = std::min(math::divide_up(packs_, transfer::multiprocessors()), most_warps);
    bool const fits = 2 * fitting >= wanted;
    int const warps = fits ? std::min(wanted, fitting) : wanted;
    auto const launch = [&](auto const& functor) {
      for_warps<most_warps>("yoke::evolution::step_envs", exec_, math::divide_up(packs_, warps),
                            warps, fits ? bytes : 0, functor);
    };
    Kokkos::fence();  // The caller may have used its arrays on any stream.
    if (!fits) {
      launch(StepEnvs<false, false>{all_, call});
    } else if (all_.engine.is_plain) {
      launch(StepEnvs<true, true>{all_, call});
    } else {
      launch(StepEnvs<true, false>{all_, call});
    }
    transfer::check_launches();
    exec_.fence();  // And so it may next.
  }

  Exec exec_;
  SharedBlueprint blueprint_;
  EnvLanes all_;
  int packs_ = math::divide_up(all_.envs, warp_size);
  std::vector<std::shared_ptr<void>> arrays_;
  DeviceVector<float> words_;
  DeviceVector<char> own_;
  DeviceVector<EnvLane> lanes_;
  DeviceVector<RandomId> next_ids_;
};

}  // namespace

std::unique_ptr<VectorEnv> make_gpu_env(SharedBlueprint const& blueprint,
                                        model::Randomization const& ranges,
                                        VectorEnvSettings const& settings) {
  if (auto const reason = transfer::missing_device()) throw std::invalid_argument(*reason);
  ensure_kokkos();
  return std::make_unique<GpuEnv>(blueprint, ranges, settings.envs);
}
#else
std::unique_ptr<VectorEnv> make_gpu_env(SharedBlueprint const& /*blueprint*/,
                                        model::Randomization const& /*ranges*/,
                                        VectorEnvSettings const& /*settings*/) {
  throw std::invalid_argument("this is the OpenMP build, and a GPU needs YOKE_BACKEND=cuda");
}
#endif

}  // namespace yoke::evolution
