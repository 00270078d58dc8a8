// A VectorEnv in the vector lanes of the host's cores. It needs no Kokkos.

#include "env_lanes.hpp"
#include "transfer/memory_check.hpp"
#include "vector_envs.hpp"

namespace yoke::evolution {
namespace {

using namespace engines::batched;

constexpr int width = vector_lanes;

// A lane past the last environment views that one again, and is never live.
template <bool plain, std::size_t... number>
void step_together(EnvLanes const& all, int first, int count,
                   std::index_sequence<number...> /*lanes*/) {
  Lane<width, plain> const lanes[] = {
      all.lane<width, plain>(first + std::min<int>(number, count - 1))...};
  step_physics(Pack<plain>{all.engine, lanes, {(static_cast<int>(number) < count ? -1 : 0)...}});
}

void play_pack(EnvLanes const& all, int pack, EnvCall const& call) {
  int const first = pack * width;
  int const count = std::min(width, all.envs - first);
  auto const lane = [&](int i) { return all.lane<width, false>(first + i); };
  bool steps[width] = {};
  for (int i = 0; i < count; ++i) steps[i] = all.begin(lane(i), first + i, call);
  // The vector solver writes to all lanes, and so cannot leave one as it is.
  if (count > 1 && std::count(steps, steps + count, true) == count) {
    auto const lanes = std::make_index_sequence<width>();
    all.engine.is_plain ? step_together<true>(all, first, count, lanes)
                        : step_together<false>(all, first, count, lanes);
  } else {
    for (int i = 0; i < count; ++i) {
      if (steps[i]) step_physics(lane(i));
    }
  }
  for (int i = 0; i < count; ++i) all.end(lane(i), first + i, call, steps[i]);
}

class CoreEnv final : public VectorEnv {
 public:
  CoreEnv(SharedBlueprint blueprint, model::Randomization const& ranges,
          VectorEnvSettings const& settings)
      : blueprint_(std::move(blueprint)),
        all_(*blueprint_, ranges, settings.envs),
        threads_(settings.threads) {
    transfer::require_host_bytes(all_.envs * (all_.footprint.bytes() + sizeof(EnvLane)),
                                 "so many environments");
    words_.resize(packs_ * all_.words_per_lane());
    own_.resize(std::size_t{1} * all_.envs * all_.footprint.own_bytes);
    lanes_.resize(all_.envs);
    next_ids_ = first_ids(all_.envs);
    all_.words = words_.data()->of_lane;
    all_.own = own_.data();
    all_.lanes = lanes_.data();
    all_.next_ids = next_ids_.data();
  }

  void seed(std::vector<std::optional<std::uint64_t>> const& seeds) override {
    reseed(next_ids_, seeds);
  }

  void reset(bool const* mask, float* observations) override {
    play({nullptr, mask, false, {observations}});
  }

  void step(float const* actions, bool restarts, StepArrays const& results) override {
    play({actions, nullptr, restarts, results});
  }

  [[nodiscard]] Film snapshot(int env) const override { return all_.snapshot<width>(env); }

 private:
  struct alignas(sizeof(Wide)) Word {
    float of_lane[width];
  };

  void play(EnvCall const& call) const {
    share_out(packs_, threads_, [&](int pack) { play_pack(all_, pack, call); });
  }

  SharedBlueprint blueprint_;
  EnvLanes all_;
  int threads_;
  int packs_ = math::divide_up(all_.envs, width);
  std::vector<Word> words_;
  std::vector<char> own_;
  std::vector<EnvLane> lanes_;
  std::vector<RandomId> next_ids_;
};

}  // namespace

std::unique_ptr<VectorEnv> make_core_env(SharedBlueprint blueprint,
                                         model::Randomization const& ranges,
                                         VectorEnvSettings const& settings) {
  return std::make_unique<CoreEnv>(std::move(blueprint), ranges, settings);
}

}  // namespace yoke::evolution
