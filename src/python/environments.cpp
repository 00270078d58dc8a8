#include <fmt/format.h>

#include <mutex>

#include "bindings.hpp"
#include "workloads/evolve/case.hpp"
#include "workloads/evolve/film.hpp"
#include "yoke/evolution/vector_env.hpp"

namespace yoke::python {
namespace {

using evolution::VectorEnvSettings;

// An array of any library, which has lent it through DLPack or the buffer protocol.
template <class T>
using AnyArray = nb::ndarray<T, nb::c_contig>;

class Environments {
 public:
  Environments(io::Deck deck, int envs, bool is_batched, bool on_gpu, int threads,
               std::vector<float> body_genes)
      : envs_(envs) {
    evolve::TaskSettings const task = evolve::Case(std::move(deck), "").task;
    require(task.kind == evolve::TaskSettings::Kind::box2d, "the deck's task must be a creature");
    for (std::size_t i = 0; i < task.creature.ends.size(); ++i) {
      if (task.creature.ends[i].is_goal) goals.push_back(task.creature.names.ends[i]);
    }
    step_seconds = task.creature.step_seconds;
    nb::gil_scoped_release const released;
    if (on_gpu) require_kokkos_thread();
    using Engine = VectorEnvSettings::Engine;
    env = make_vector_env(task.creature, task.world, task.randomization,
                          VectorEnvSettings{envs, is_batched ? Engine::batched : Engine::box2d,
                                            on_gpu, threads, std::move(body_genes)});
    heights_.resize(envs);
  }

  void seed(std::vector<std::optional<std::uint64_t>> const& seeds) {
    if (env->gpu >= 0) require_kokkos_thread();
    alone([&] { env->seed(seeds); });
  }

  void reset(std::optional<AnyArray<bool const>> const& mask, AnyArray<float> const& observations) {
    bool const* const chosen = mask ? data_of(*mask, 1, "reset_mask") : nullptr;
    float* const rows = data_of(observations, env->labels.observations.size(), "observations");
    alone([&] {
      require(has_started_ || chosen == nullptr, "the first reset() must be of all environments");
      env->reset(chosen, rows);
      has_started_ = true;
    });
  }

  void step(AnyArray<float const> const& actions, bool restarts,
            AnyArray<float> const& observations, AnyArray<float> const& rewards,
            AnyArray<bool> const& terminated, AnyArray<bool> const& truncated,
            AnyArray<int> const& endings) {
    float const* const given = data_of(actions, env->labels.actions.size(), "actions");
    evolution::StepArrays const results = {
        data_of(observations, env->labels.observations.size(), "observations"),
        data_of(rewards, 1, "rewards"), data_of(terminated, 1, "terminated"),
        data_of(truncated, 1, "truncated"), data_of(endings, 1, "endings")};
    alone([&] {
      require(has_started_, "call reset() before step()");
      env->step(given, restarts, results);
    });
  }

  // Returns nothing for an episode that has broken, since its poses may be anywhere.
  std::optional<NumpyArray<std::uint8_t>> picture(int index) {
    if (env->gpu >= 0) require_kokkos_thread();
    std::vector<std::uint8_t> pixels;
    alone([&] {
      require(has_started_ && index >= 0 && index < envs_, "call reset() before render()");
      evolution::Film const film = env->snapshot(index);
      for (auto const& [position, angle] : film.frames[0].poses) {
        if (!(std::abs(position.x) + std::abs(position.y) + std::abs(angle) < 1e6)) return;
      }
      evolve::Camera const camera(film, film.frames[0].step == 0 ? 0 : heights_[index]);
      heights_[index] = camera.height;
      pixels = frame_picture(film, camera);
    });
    if (pixels.empty()) return std::nullopt;
    return array_of(std::move(pixels));
  }

  std::unique_ptr<evolution::VectorEnv> env;
  std::vector<std::string> goals;
  double step_seconds;

 private:
  template <class Work>
  void alone(Work const& work) {
    nb::gil_scoped_release const released;
    std::lock_guard const guard(lock_);
    work();
  }

  template <class T>
  T* data_of(AnyArray<T> const& array, std::size_t columns, char const* name) const {
    auto const place = [](int type, int number) {
      return type == nb::device::cpu::value    ? std::string("the host")
             : type == nb::device::cuda::value ? fmt::format("cuda:{}", number)
                                               : "another kind of device";
    };
    int const type = env->gpu < 0 ? int{nb::device::cpu::value} : int{nb::device::cuda::value};
    if (array.device_type() != type || (env->gpu >= 0 && array.device_id() != env->gpu)) {
      throw std::invalid_argument(fmt::format("{} must be on {}, and not on {}", name,
                                              place(type, env->gpu),
                                              place(array.device_type(), array.device_id())));
    }
    if (array.size() != envs_ * columns)
      throw std::invalid_argument(
          fmt::format("{} must have {} by {} values", name, envs_, columns));
    return array.data();
  }

  int envs_;
  std::mutex lock_;  // Guards the members below, and the environments' state.
  bool has_started_ = false;
  std::vector<float> heights_;  // Of each one's camera.
};

}  // namespace

void bind_environments(nb::module_& module) {
  module.attr("picture_shape") = nb::make_tuple(evolve::Camera::rows, evolve::Camera::columns, 3);
  nb::class_<Environments>(module, "Environments")
      .def(nb::init<io::Deck, int, bool, bool, int, std::vector<float>>())
      .def_prop_ro("observation_names",
                   [](Environments const& all) { return all.env->labels.observations; })
      .def_prop_ro("action_names", [](Environments const& all) { return all.env->labels.actions; })
      .def_prop_ro("endings", [](Environments const& all) { return all.env->endings; })
      .def_prop_ro("gpu", [](Environments const& all) { return all.env->gpu; })
      .def_ro("goals", &Environments::goals)
      .def_ro("step_seconds", &Environments::step_seconds)
      .def("seed", &Environments::seed)
      .def("reset", &Environments::reset, nb::arg("mask").none(),
           nb::arg("observations").noconvert())
      .def("step", &Environments::step)
      .def("picture", &Environments::picture);
}

}  // namespace yoke::python
