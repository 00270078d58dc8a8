#include "yoke/run/ranks.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>

#include <cstdlib>
#include <cstring>
#include <limits>
#include <numeric>

#include "launcher.hpp"
#include "wire.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/region.hpp"
#include "yoke/core/stop.hpp"
#include "yoke/core/stopwatch.hpp"

namespace yoke::run {
namespace {

// Answers to a roll call. The gravest is the least.
enum Failure : std::int64_t { interrupted = -1, halted = -2, bad_input = -3, failed = -4 };

// Marks an exception that all of a wire's ranks are throwing.
struct Common {
  Wire const* wire;
};

template <class Error>
struct CommonError : Error, Common {
  template <class... Message>
  explicit CommonError(Wire const* among, Message const&... message)
      : Error(message...), Common{among} {}
};

// Of the exception that is being handled.
std::pair<Failure, std::string> describe_failure() {
  try {
    throw;
  } catch (Interrupted const&) {
    return {interrupted, std::to_string(stop_signal())};
  } catch (Halted const& error) {
    return {halted, error.what()};
  } catch (InputError const& error) {
    return {bad_input, error.what()};
  } catch (std::bad_alloc const&) {
    return {failed, "out of memory"};
  } catch (std::exception const& error) {
    return {failed, error.what()};
  }
}

[[noreturn]] void throw_gravest(Wire& wire, std::vector<std::int64_t> const& answers,
                                std::string message) {
  auto const gravest = std::min_element(answers.begin(), answers.end());
  auto const culprit = static_cast<int>(gravest - answers.begin());
  auto length = static_cast<int>(message.size());
  wire.broadcast(culprit, &length, sizeof length);
  message.resize(length);
  wire.broadcast(culprit, message.data(), length);
  if (*gravest == interrupted) {
    request_stop(std::stoi(message));
    throw CommonError<Interrupted>(&wire);
  }
  if (culprit > 0) message = fmt::format("on rank {}, {}", culprit, message);
  if (*gravest == halted) throw CommonError<Halted>(&wire, message);
  if (*gravest == bad_input) throw CommonError<InputError>(&wire, message);
  throw CommonError<std::runtime_error>(&wire, message);
}

void require_countable(std::size_t bytes) {
  if (bytes > std::numeric_limits<int>::max())
    throw std::length_error("ranks cannot trade more than 2 GB at once");
}

template <class Move>
void count_move(Wire& wire, std::size_t received, Move const& move) {
  Stopwatch const clock;
  move();
  ++wire.exchanges.count;
  wire.exchanges.bytes += static_cast<std::int64_t>(received);
  wire.exchanges.moving_seconds += clock.seconds();
}

// Launchers often let several ranks use the same cores, and each would start a thread for all.
void divide_cores(Ranks const& ranks) {
  cpu_set_t mine = {};
  sched_getaffinity(0, sizeof mine, &mine);
  std::vector<cpu_set_t> const all = ranks.each(mine);
  int rivals = 0;
  for (int const other : ranks.on_this_node()) {
    cpu_set_t both;
    CPU_AND(&both, &mine, &all[other]);
    rivals += other != ranks.rank() && CPU_COUNT(&both) > 0 ? 1 : 0;
  }
  if (std::getenv("OMP_NUM_THREADS") == nullptr)
    omp_set_num_threads(std::max(omp_get_max_threads() / (rivals + 1), 1));
}

// Under another MPI's launcher, each process would take itself for the whole run.
void require_all_reached(Launcher const& launcher, int reached) {
  if (reached > 1 || launcher.size <= 1) return;
  std::string const version = mpi_version();
  throw InputError(fmt::format(
      "a launcher started {} processes ({}), but {}. To run each by itself, pass --no-mpi",
      launcher.size, launcher.variable,
      version == "none" ? "this yoke was built without MPI. Build it with MPI, or start one process"
                        : fmt::format("{} does not find the others. Use that MPI's own mpirun, or "
                                      "the --mpi option of srun that suits it",
                                      version)));
}

}  // namespace

Ranks::Ranks(std::shared_ptr<Wire> wire)
    : wire_(std::move(wire)),
      rank_(wire_->rank),
      size_(wire_->size),
      on_this_node_(wire_->on_this_node) {}

Ranks Ranks::launched(std::string const& name) {
  auto const launcher = find_launcher();
  if (!launcher) return {};
  auto const wire = connect();
  require_all_reached(*launcher, wire ? wire->size : 1);
  if (!wire) return {};
  Ranks const all(wire);
  divide_cores(all);
  auto const names = all.texts(name);
  return Ranks(
      wire->split(static_cast<int>(std::find(names.begin(), names.end(), name) - names.begin())));
}

Exchanges Ranks::exchanges() const { return wire_ ? wire_->exchanges : Exchanges(); }

void Ranks::together(std::function<void()> const& work) const {
  if (size_ == 1) return work();
  std::pair<std::int64_t, std::string> answer;
  try {
    work();
  } catch (Common const& common) {
    if (common.wire == wire_.get()) throw;
    answer = describe_failure();
  } catch (...) {
    answer = describe_failure();
  }
  roll_call(answer.first, answer.second);
}

std::vector<std::int64_t> Ranks::roll_call(std::int64_t answer,
                                           std::string const& complaint) const {
  std::vector<std::int64_t> answers(size_, answer);
  if (size_ == 1) return answers;
  Region const region("yoke::run::wait_for_ranks");
  Stopwatch const clock;
  wire_->call_roll(answer, answers.data());
  wire_->exchanges.waiting_seconds += clock.seconds();
  if (*std::min_element(answers.begin(), answers.end()) < 0)
    throw_gravest(*wire_, answers, complaint);
  return answers;
}

std::optional<Ranks> Ranks::first(int count) const {
  if (size_ == 1) return *this;
  roll_call();
  auto part = wire_->split(rank_ < count ? 0 : -1);
  return part ? std::optional(Ranks(std::move(part))) : std::nullopt;
}

std::vector<std::int64_t> Ranks::sums(std::vector<std::int64_t> mine) const {
  if (size_ == 1) return mine;
  roll_call();
  count_move(*wire_, mine.size() * sizeof(std::int64_t), [&] { wire_->add(mine); });
  return mine;
}

std::vector<std::string> Ranks::texts(std::string const& mine) const {
  auto const lengths = roll_call(static_cast<std::int64_t>(mine.size()));
  std::vector<char> const all = concatenated(mine.data(), lengths);
  std::vector<std::string> texts;
  auto next = all.begin();
  for (std::int64_t const length : lengths) {
    texts.emplace_back(next, next + length);
    next += length;
  }
  return texts;
}

int Ranks::neighbours_with(std::string const& name) const {
  auto const names = texts(name);
  return static_cast<int>(std::count_if(on_this_node_.begin(), on_this_node_.end(),
                                        [&](int rank) { return names[rank] == name; }));
}

void Ranks::gather_bytes(void const* mine, void* all,
                         std::vector<std::int64_t> const& bytes) const {
  if (size_ == 1) {
    if (bytes[0] > 0) std::memcpy(all, mine, bytes[0]);
    return;
  }
  std::int64_t const total = std::accumulate(bytes.begin(), bytes.end(), std::int64_t{0});
  require_countable(total);
  std::vector<int> const narrow(bytes.begin(), bytes.end());
  roll_call();
  count_move(*wire_, total - bytes[rank_], [&] { wire_->gather(mine, all, narrow); });
}

void Ranks::pass_bytes(int sender, To to, void* data, std::size_t bytes) const {
  if (size_ == 1) return;
  roll_call();
  bool const receives = rank_ != sender && (leads() || to == To::all);
  if (!receives && rank_ != sender) return;
  count_move(*wire_, receives ? bytes : 0, [&] {
    constexpr std::size_t most = 1 << 30;  // MPI counts in ints.
    for (std::size_t done = 0; done < bytes; done += most) {
      void* const piece = static_cast<char*>(data) + done;
      auto const count = static_cast<int>(std::min(most, bytes - done));
      to == To::all ? wire_->broadcast(sender, piece, count) : wire_->send(sender, 0, piece, count);
    }
  });
}

void Ranks::trade(Border const& with_previous, Border const& with_next) const {
  if (size_ == 1) return;
  require_countable(std::max(with_previous.out_bytes, with_next.out_bytes));
  roll_call();
  count_move(*wire_, with_previous.in_bytes + with_next.in_bytes,
             [&] { wire_->trade(with_previous, with_next); });
}

std::atomic<int>& Ranks::node_counter() const {
  if (size_ == 1) throw std::logic_error("a rank alone shares no counter");
  roll_call();
  std::atomic<int>& counter = wire_->node_counter();
  if (rank_ == on_this_node_[0]) counter = 0;
  roll_call();
  return counter;
}

}  // namespace yoke::run
