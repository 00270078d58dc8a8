#include "external.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <deque>
#include <limits>
#include <mutex>
#include <optional>

#include "core/threads.hpp"
#include "io/process.hpp"
#include "io/text.hpp"

namespace yoke::engines {
namespace {

using Json = nlohmann::json;
using physics::Ending;

constexpr int protocol = 1;
constexpr std::size_t most_values = 4096;

struct Greeting {
  std::size_t observations = 0, actions = 0;
  physics::Labels labels;
};

class Worker;

struct RemoteEpisode final : physics::Episode {
  explicit RemoteEpisode(Worker& owner);
  ~RemoteEpisode() override;
  RemoteEpisode(RemoteEpisode const&) = delete;
  RemoteEpisode& operator=(RemoteEpisode const&) = delete;

  void observe(float* into) const override {
    std::copy(observation.begin(), observation.end(), into);
  }

  Worker& worker;
  int slot;
  std::vector<float> observation;
};

// One copy of the program, started at its first use. Any thread may call it.
class Worker {
 public:
  explicit Worker(ExternalSettings const& settings) : settings_(settings) {}

  // Starts the process if need be. The first greeting fills `known`; later ones must match it.
  void greet(Greeting& known) {
    guarded([&] {
      if (process_) return;
      process_.emplace(settings_.command, settings_.directory);
      Json reply = exchange({});
      require(reply["protocol"] == protocol,
              fmt::format(R"(a greeting with "protocol": {})", protocol));
      Greeting greeting;
      greeting.observations = count_or_names(reply, "observations", greeting.labels.observations);
      greeting.actions = count_or_names(reply, "actions", greeting.labels.actions);
      take_bounds(reply, greeting);
      if (known.actions == 0) known = greeting;
      require(greeting.observations == known.observations && greeting.actions == known.actions,
              "the greeting of its first copy");
      observations_ = known.observations;
    });
  }

  void start(RemoteEpisode& episode, std::uint32_t seed, bool training) {
    guarded([&] {
      Json reply = exchange(fmt::format("{{\"start\": [{}], \"seeds\": [{}], \"training\": {}}}\n",
                                        episode.slot, seed, training));
      take_observation(list(reply, "observations", 1)[0], episode);
    });
  }

  // Steps those of the episodes that belong to this process. Each has `width` values in `action`.
  void step(physics::Episode* const* all, float const* action, int width, int count) {
    std::vector<RemoteEpisode*> episodes;
    std::vector<int> slots;
    std::vector<std::string> actions;
    for (int i = 0; i < count; ++i, action += width) {
      auto* const episode = static_cast<RemoteEpisode*>(all[i]);
      if (&episode->worker != this) continue;
      episodes.push_back(episode);
      slots.push_back(episode->slot);
      actions.push_back(fmt::to_string(fmt::join(action, action + width, ", ")));
    }
    if (episodes.empty()) return;
    guarded([&] {
      Json reply = exchange(fmt::format("{{\"step\": [{}], \"actions\": [[{}]]}}\n",
                                        fmt::join(slots, ", "), fmt::join(actions, "], [")));
      Json const& observations = list(reply, "observations", slots.size());
      Json const& rewards = list(reply, "rewards", slots.size());
      Json const& endings = list(reply, "endings", slots.size());
      for (std::size_t i = 0; i < episodes.size(); ++i) {
        RemoteEpisode& episode = *episodes[i];
        take_observation(observations[i], episode);
        require(rewards[i].is_number(), "a number as each reward");
        episode.reward += rewards[i].get<double>();
        episode.ending = ending_of(endings[i]);
        if (++episode.steps == settings_.steps && episode.ending == Ending::none)
          episode.ending = Ending::out_of_time;
      }
    });
  }

  // Takes the lowest free slot, so that the program needs few environments.
  int take_slot() {
    std::lock_guard const guard(lock_);
    auto const slot = std::find(taken_.begin(), taken_.end(), false) - taken_.begin();
    taken_.resize(std::max<std::size_t>(taken_.size(), slot + 1));
    taken_[slot] = true;
    return static_cast<int>(slot);
  }

  void free_slot(int slot) {
    std::lock_guard const guard(lock_);
    taken_[slot] = false;
  }

 private:
  // Runs `work` under the lock. A failure leaves the pipes out of step, so later calls rethrow it.
  template <class Work>
  void guarded(Work const& work) {
    std::lock_guard const guard(lock_);
    if (failure_) std::rethrow_exception(failure_);
    try {
      work();
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

  Json exchange(std::string const& request) {
    line_ = process_->exchange(request, settings_.timeout);
    Json reply = Json::parse(line_, nullptr, false);
    require(reply.is_object(), "a JSON object on one line, with finite numbers");
    return reply;
  }

  void require(bool sound, std::string_view expected) {
    if (!sound)
      process_->fail(
          fmt::format("answered {} where the protocol wants {}", io::excerpt(line_), expected));
  }

  Json const& list(Json& reply, char const* key, std::size_t size) {
    Json const& value = reply[key];
    if (!value.is_array() || value.size() != size)
      require(false, fmt::format(R"(a list of {} as "{}")", size, key));
    return value;
  }

  std::size_t count_or_names(Json& reply, char const* key, std::vector<std::string>& names) {
    Json const& value = reply[key];
    bool const named =
        value.is_array() &&
        std::all_of(value.begin(), value.end(), [](Json const& name) { return name.is_string(); });
    if (named) value.get_to(names);
    std::size_t const count = value.is_number_unsigned() ? value.get<std::size_t>() : names.size();
    require(count >= 1 && count <= most_values,
            fmt::format(R"(a count from 1 to {}, or a list of names, as "{}")", most_values, key));
    return count;
  }

  void take_bounds(Json& reply, Greeting& greeting) {
    if (!reply.contains("action_low") && !reply.contains("action_high")) return;
    Json const& low = list(reply, "action_low", greeting.actions);
    Json const& high = list(reply, "action_high", greeting.actions);
    constexpr double largest = std::numeric_limits<float>::max();
    for (std::size_t i = 0; i < greeting.actions; ++i) {
      require(low[i].is_number() && high[i].is_number() && low[i] >= -largest &&
                  high[i] <= largest && low[i] < high[i],
              R"(each "action_low" under its "action_high")");
      double const half = (high[i].get<double>() - low[i].get<double>()) / 2;
      greeting.labels.action_centre.push_back(static_cast<float>(low[i].get<double>() + half));
      greeting.labels.action_range.push_back(static_cast<float>(half));
    }
  }

  void take_observation(Json const& values, RemoteEpisode& episode) {
    bool const sound = values.is_array() && values.size() == observations_ &&
                       std::all_of(values.begin(), values.end(), [](Json const& value) {
                         return value.is_number() &&
                                std::abs(value.get<double>()) <= std::numeric_limits<float>::max();
                       });
    if (!sound)
      require(false, fmt::format("a list of {} numbers as each observation", observations_));
    values.get_to(episode.observation);
  }

  Ending ending_of(Json const& word) {
    if (word.is_null()) return Ending::none;
    if (word == "time") return Ending::out_of_time;
    if (word == "goal") return Ending::finished;
    if (word == "fall") return Ending::fell;
    require(word == "broken", R"(null, "time", "goal", "fall" or "broken" as each ending)");
    return Ending::broken;
  }

  ExternalSettings const& settings_;
  std::mutex lock_;  // Guards the members below.
  std::optional<io::Process> process_;
  std::exception_ptr failure_;
  std::string line_;  // The program's latest reply, for error messages.
  std::size_t observations_ = 0;
  std::vector<bool> taken_;
};

RemoteEpisode::RemoteEpisode(Worker& owner) : worker(owner), slot(owner.take_slot()) {}

RemoteEpisode::~RemoteEpisode() { worker.free_slot(slot); }

class ExternalTask final : public physics::Task {
 public:
  explicit ExternalTask(ExternalSettings settings) : settings_(std::move(settings)) {
    int const count = settings_.processes == 0 ? host_threads() : settings_.processes;
    for (int i = 0; i < count; ++i) workers_.emplace_back(settings_);
    own_worker().greet(greeting_);
  }

  [[nodiscard]] int observations() const override {
    return static_cast<int>(greeting_.observations);
  }
  [[nodiscard]] int actions() const override { return static_cast<int>(greeting_.actions); }
  [[nodiscard]] double worst_reward() const override { return settings_.worst_reward; }
  [[nodiscard]] int preferred_batch() const override { return settings_.batch; }
  [[nodiscard]] physics::Labels labels() const override { return greeting_.labels; }

  [[nodiscard]] std::unique_ptr<physics::Episode> start(RandomId const& id,
                                                        physics::Mode mode) const override {
    Worker& worker = own_worker();
    worker.greet(greeting_);
    auto episode = std::make_unique<RemoteEpisode>(worker);
    worker.start(*episode, random_words(id, 0)[0] >> 1U, mode == physics::Mode::training);
    return episode;
  }

  // An episode stays with the process that started it, even if another thread steps it.
  void step(physics::Episode* const* episodes, float const* action, int count) const override {
    for (Worker& worker : workers_) worker.step(episodes, action, actions(), count);
  }

 private:
  [[nodiscard]] Worker& own_worker() const {
    static std::atomic<std::size_t> threads{0};
    thread_local std::size_t const thread = threads++;
    return workers_[thread % workers_.size()];
  }

  ExternalSettings settings_;
  mutable Greeting greeting_;  // It is written only during construction.
  mutable std::deque<Worker> workers_;
};

}  // namespace

ExternalSettings read_external_settings(io::Deck& deck) {
  using io::OnResume;
  ExternalSettings settings;
  settings.command =
      deck.words("task.command", "The program and its arguments, an item each. There is no shell.");
  if (deck.has("task.command")) deck.drop_stored("task.directory");  // Both may have moved.
  auto const directory = deck.paths(
      "task.directory", 1, "Where it runs; by default, where paths in task.command start.");
  settings.directory = directory.empty() ? deck.folder_of("task.command") : directory[0];
  if (!settings.command.empty()) deck.restate_path("task.directory", settings.directory);
  deck.bind("task.processes", settings.processes, {0, 1024},
            "The most copies of it; 0: one for each thread.", OnResume::free);
  deck.bind("task.batch", settings.batch, {1, 4096}, "The most episodes in one request.",
            OnResume::free);
  deck.bind("task.timeout", settings.timeout, {0.001, 1e6}, "The seconds that an answer may take.",
            OnResume::free);
  deck.bind("task.steps", settings.steps, {1, 1'000'000'000}, "The longest episode.");
  deck.bind("task.worst_reward", settings.worst_reward, {-1e12, 1e12},
            "The score of a broken episode.");
  return settings;
}

std::unique_ptr<physics::Task> make_external_task(ExternalSettings const& settings) {
  return std::make_unique<ExternalTask>(settings);
}

}  // namespace yoke::engines
