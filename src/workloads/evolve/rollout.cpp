#include "rollout.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <deque>
#include <mutex>
#include <utility>

#include "yoke/core/digest.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/core/threads.hpp"

namespace yoke::evolve {
namespace {

using physics::Ending;

// A slot with its episode.
struct Seat {
  int slot = 0;
  int trial = 0;
  std::unique_ptr<physics::Episode> episode;
  Digest seen = {};
};

// What all threads of a rollout share.
struct Board {
  Board(physics::Task const& played, Controllers& asked, std::vector<Trial> const& all,
        Table const& at)
      : task(played),
        controllers(asked),
        trials(all),
        outcomes(all.size()),
        table(at),
        seats(std::min(at.hand,
                       (static_cast<int>(all.size()) - at.player + at.players - 1) / at.players)),
        live(seats) {}

  [[nodiscard]] bool abandoned() const { return failed || stop_signal() != 0; }
  [[nodiscard]] int dealt(int slot) const { return slot * table.players + table.player; }
  [[nodiscard]] int draw() const { return table.hand * table.players + table.drawn++; }

  physics::Task const& task;
  Controllers& controllers;
  std::vector<Trial> const& trials;
  std::vector<Outcome> outcomes;
  Table const& table;
  int const seats;
  std::atomic<int> live;  // Seats that have an episode, or will have one.
  std::atomic<bool> failed{false};

  SpinLock lock;            // Over the rest.
  std::vector<Seat> spare;  // Given up by threads that had more than their share.
  std::atomic<bool> any_spare{false};
  RolloutTime time;
};

// A thread's seats, in the order in which they asked. A world stays with one thread, and so in one
// core's cache, until episodes run out and the rest are shared out anew.
class Player {
 public:
  Player(Board& board, int threads)
      : board_(board),
        threads_(threads),
        batch_size_(board.task.preferred_batch()),
        actions_(static_cast<std::size_t>(batch_size_) * board.task.actions()) {}

  void play(int thread) {
    for (int slot = thread; slot < board_.seats && !board_.abandoned(); slot += threads_) {
      batch_.push_back({slot, board_.dealt(slot), start(board_.dealt(slot))});
      if (static_cast<int>(batch_.size()) == batch_size_) ask();
    }
    ask();
    while (collect()) {
      board_.task.step(episodes_.data(), actions_.data(), static_cast<int>(episodes_.size()));
      ask();
    }
    std::lock_guard const guard(board_.lock);
    board_.time.physics += time_.physics / threads_;
    board_.time.networks += time_.networks / threads_;
  }

 private:
  [[nodiscard]] std::unique_ptr<physics::Episode> start(int trial) const {
    Trial const& played = board_.trials[trial];
    return board_.task.start_shaped(played.id, played.mode, played.body);
  }

  // Equal scores, such as the most steps, do not show that two episodes were the same.
  void remember_observation(Seat& seat) const {
    if (board_.trials[seat.trial].mode == physics::Mode::judging)
      seat.seen.add(board_.controllers.observation(seat.slot), board_.task.observations());
  }

  // Replaces an episode that has ended. False if there is none to take its place.
  bool renew(Seat& seat) const {
    while (seat.episode->ending != Ending::none) {
      physics::Episode const& last = *seat.episode;
      bool const broken = last.ending == Ending::broken || !std::isfinite(last.reward);
      board_.outcomes[seat.trial] =
          broken ? Outcome{board_.task.worst_reward(), last.steps, Ending::broken}
                 : Outcome{last.reward, last.steps, last.ending, last.end_condition,
                           last.reward_terms};
      if (last.steps > 1) remember_observation(seat);
      board_.outcomes[seat.trial].fingerprint = std::exchange(seat.seen, {}).value();
      seat.episode.reset();
      seat.trial = board_.draw();
      if (seat.trial >= static_cast<int>(board_.trials.size())) {
        --board_.live;
        return false;
      }
      seat.episode = start(seat.trial);
    }
    return true;
  }

  // Moves the batch to the back of the queue.
  void ask() {
    questions_.clear();
    for (Seat& seat : batch_) {
      if (!renew(seat)) continue;
      Trial const& trial = board_.trials[seat.trial];
      seat.episode->observe(board_.controllers.observation(seat.slot));
      if (seat.episode->steps == 0) remember_observation(seat);
      questions_.push_back({seat.slot, trial.genome, trial.tally, seat.episode->steps});
      queue_.push_back(std::move(seat));
    }
    batch_.clear();
    time_.physics += clock_.lap();
    if (questions_.empty()) return;
    board_.controllers.ask(questions_.data(), static_cast<int>(questions_.size()), board_.live);
    time_.networks += clock_.lap();
  }

  void balance() {
    std::size_t const share = (board_.live + threads_ - 1) / threads_;
    if (queue_.size() == share || (queue_.size() < share && !board_.any_spare)) return;
    std::lock_guard const guard(board_.lock);
    for (; queue_.size() > share; queue_.pop_back()) {
      board_.spare.push_back(std::move(queue_.back()));
    }
    for (; queue_.size() < share && !board_.spare.empty(); board_.spare.pop_back()) {
      queue_.push_back(std::move(board_.spare.back()));
    }
    board_.any_spare = !board_.spare.empty();
  }

  // False if the rollout ends first.
  template <class Condition>
  bool wait_until(Condition const& met) {
    if (met()) return true;
    time_.physics += clock_.lap();
    for (Backoff backoff; !met(); backoff.pause()) {
      if (board_.live == 0 || board_.abandoned()) return false;
      if (queue_.empty()) continue;
      clock_.lap();  // Waiting is not summed: roll_out() takes it as the remainder.
      board_.controllers.hurry(backoff.seconds());
      time_.networks += clock_.lap();
    }
    clock_.lap();
    return true;
  }

  // Fills the batch from the front of the queue. False if there is no more to do.
  bool collect() {
    if (board_.abandoned() || !wait_until([&] { return balance(), !queue_.empty(); })) return false;
    // Those that asked last are waited for only if there are no others.
    std::size_t const awaited =
        queue_.size() > questions_.size() ? queue_.size() - questions_.size() : queue_.size();
    int const width = board_.task.actions();
    episodes_.clear();
    while (static_cast<int>(batch_.size()) < batch_size_ && !queue_.empty()) {
      float const* answer = nullptr;
      auto const answered = [&] {
        answer = board_.controllers.answer(queue_.front().slot);
        return answer != nullptr;
      };
      if (batch_.size() >= awaited) {
        if (!answered()) break;
      } else if (!wait_until(answered)) {
        return false;
      }
      std::copy_n(answer, width, &actions_[batch_.size() * width]);
      episodes_.push_back(queue_.front().episode.get());
      batch_.push_back(std::move(queue_.front()));
      queue_.pop_front();
    }
    return true;
  }

  Board& board_;
  int threads_;
  int batch_size_;
  std::deque<Seat> queue_;
  std::vector<Seat> batch_;
  std::vector<physics::Episode*> episodes_;  // Of the batch.
  std::vector<float> actions_;               // Of the batch.
  std::vector<Question> questions_;          // The last asked.
  Stopwatch clock_;
  RolloutTime time_;
};

}  // namespace

std::vector<Trial> judging_trials(physics::Task const& task, std::uint64_t seed, Purpose purpose,
                                  int asked, int genome, float const* body) {
  std::vector<Trial> trials(task.judging_episodes(purpose, asked));
  for (std::uint32_t i = 0; i < trials.size(); ++i)
    trials[i] = {genome, {seed, purpose, 0, i}, physics::Mode::judging, Question::no_tally, body};
  return trials;
}

std::vector<Outcome> roll_out(physics::Task const& task, Controllers& controllers,
                              std::vector<Trial> const& trials, RolloutTime& time) {
  std::atomic<int> drawn{0};
  return roll_out(task, controllers, trials, {0, 1, controllers.slots(), drawn}, time);
}

std::vector<Outcome> roll_out(physics::Task const& task, Controllers& controllers,
                              std::vector<Trial> const& trials, Table const& table,
                              RolloutTime& time) {
  Stopwatch const clock;
  Board board(task, controllers, trials, table);
  std::exception_ptr failure;
  on_host_threads([&](int thread, int threads) {
    try {
      Player(board, threads).play(thread);
    } catch (...) {
      // The others would wait for this thread's episodes.
      if (!board.failed.exchange(true)) failure = std::current_exception();
    }
  });
  controllers.settle();  // After a failure too, since a checkpoint may follow.
  if (failure) std::rethrow_exception(failure);
  time.physics += board.time.physics;
  time.networks += board.time.networks;
  time.waiting += clock.seconds() - board.time.physics - board.time.networks;
  if (board.live != 0) throw Interrupted();
  return std::move(board.outcomes);
}

}  // namespace yoke::evolve
