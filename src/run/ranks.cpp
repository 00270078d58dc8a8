#include "yoke/run/ranks.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>

#include <cstdlib>
#include <cstring>
#include <limits>
#include <numeric>

#include "communicator.hpp"
#include "core/runtime.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/error.hpp"

namespace yoke::run {
namespace {

// The failures that exchange_status() reports. The lowest value is the most severe.
enum Failure : std::int64_t { interrupted = -1, halted = -2, bad_input = -3, failed = -4 };

// Marks an exception that all ranks of a communicator are already throwing.
struct CollectiveTag {
  Communicator const* comm;
};

template <class Error>
struct CollectiveError : Error, CollectiveTag {
  template <class... Message>
  explicit CollectiveError(Communicator const* among, Message const&... message)
      : Error(message...), CollectiveTag{among} {}
};

// Returns the status and the message of the exception that is being handled.
std::pair<Failure, std::string> describe_failure() {
  try {
    throw;
  } catch (Interrupted const& stop) {
    return {interrupted, std::to_string(stop.signal)};
  } catch (Halted const& error) {
    return {halted, error.what()};
  } catch (InputError const& error) {
    return {bad_input, error.what()};
  } catch (std::bad_alloc const&) {
    return {failed, "out of memory"};
  } catch (std::exception const& error) {
    return {failed, error.what()};
  } catch (...) {
    return {failed, "an unknown exception"};
  }
}

[[noreturn]] void throw_most_severe(Communicator& comm, std::vector<std::int64_t> const& answers,
                                    std::string message) {
  auto const most_severe = std::min_element(answers.begin(), answers.end());
  auto const failed_rank = static_cast<int>(most_severe - answers.begin());
  auto length = static_cast<int>(message.size());
  comm.broadcast(failed_rank, &length, sizeof length);
  message.resize(length);
  comm.broadcast(failed_rank, message.data(), length);
  if (*most_severe == interrupted) throw CollectiveError<Interrupted>(&comm, std::stoi(message));
  if (failed_rank > 0) message = fmt::format("on rank {}, {}", failed_rank, message);
  if (*most_severe == halted) throw CollectiveError<Halted>(&comm, message);
  if (*most_severe == bad_input) throw CollectiveError<InputError>(&comm, message);
  throw CollectiveError<std::runtime_error>(&comm, message);
}

void require_fits_int(std::size_t bytes) {
  if (bytes > std::numeric_limits<int>::max())
    throw std::length_error("ranks cannot exchange more than 2 GB at once");
}

template <class Move>
void timed_transfer(Communicator& comm, std::size_t received, Move const& move) {
  Stopwatch const clock;
  move();
  ++comm.exchanges.count;
  comm.exchanges.bytes += static_cast<std::int64_t>(received);
  comm.exchanges.moving_seconds += clock.seconds();
}

// Launchers often let several ranks share cores, and each rank would start a thread per core.
void divide_cores(Ranks const& ranks) {
  static int const all_threads = omp_get_max_threads();  // A second call must not divide again.
  cpu_set_t mine = {};
  sched_getaffinity(0, sizeof mine, &mine);
  std::vector<cpu_set_t> const all = ranks.allgather(mine);
  int sharers = 0;
  for (int const other : ranks.on_this_node()) {
    cpu_set_t both;
    CPU_AND(&both, &mine, &all[other]);
    sharers += other != ranks.rank() && CPU_COUNT(&both) > 0 ? 1 : 0;
  }
  if (std::getenv("OMP_NUM_THREADS") == nullptr)
    omp_set_num_threads(std::max(all_threads / (sharers + 1), 1));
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

Ranks::Ranks(std::shared_ptr<Communicator> comm)
    : comm_(std::move(comm)),
      rank_(comm_->rank),
      size_(comm_->size),
      on_this_node_(comm_->on_this_node) {}

Ranks Ranks::launched(std::string const& name) {
  auto const launcher = find_launcher();
  if (!launcher) return {};
  auto const comm = connect();
  require_all_reached(*launcher, comm ? comm->size : 1);
  if (!comm) return {};
  Ranks const all(comm);
  divide_cores(all);
  auto const names = all.allgather_text(name);
  return Ranks(
      comm->split(static_cast<int>(std::find(names.begin(), names.end(), name) - names.begin())));
}

Exchanges Ranks::exchanges() const { return comm_ ? comm_->exchanges : Exchanges(); }

void Ranks::together(std::function<void()> const& work) const {
  if (size_ == 1) return work();
  std::pair<std::int64_t, std::string> answer;
  try {
    work();
  } catch (CollectiveTag const& common) {
    if (common.comm == comm_.get()) throw;
    answer = describe_failure();
  } catch (...) {
    answer = describe_failure();
  }
  exchange_status(answer.first, answer.second);
}

std::vector<std::int64_t> Ranks::exchange_status(std::int64_t answer,
                                                 std::string const& complaint) const {
  std::vector<std::int64_t> answers(size_, answer);
  if (size_ == 1) return answers;
  Region const region("yoke::run::wait_for_ranks");
  Stopwatch const clock;
  comm_->allgather_status(answer, answers.data());
  comm_->exchanges.waiting_seconds += clock.seconds();
  if (*std::min_element(answers.begin(), answers.end()) < 0)
    throw_most_severe(*comm_, answers, complaint);
  return answers;
}

std::optional<Ranks> Ranks::first(int count) const {
  if (size_ == 1) return *this;
  exchange_status();
  auto part = comm_->split(rank_ < count ? 0 : -1);
  return part ? std::optional(Ranks(std::move(part))) : std::nullopt;
}

std::vector<std::int64_t> Ranks::allreduce_sum(std::vector<std::int64_t> mine) const {
  if (size_ == 1) return mine;
  exchange_status();
  timed_transfer(*comm_, mine.size() * sizeof(std::int64_t), [&] { comm_->allreduce_sum(mine); });
  return mine;
}

std::vector<std::string> Ranks::allgather_text(std::string const& mine) const {
  auto const lengths = exchange_status(static_cast<std::int64_t>(mine.size()));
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
  auto const names = allgather_text(name);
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
  require_fits_int(total);
  std::vector<int> const narrow(bytes.begin(), bytes.end());
  exchange_status();
  timed_transfer(*comm_, total - bytes[rank_], [&] { comm_->allgatherv(mine, all, narrow); });
}

void Ranks::broadcast_bytes(int sender, To to, void* data, std::size_t bytes) const {
  if (size_ == 1) return;
  exchange_status();
  bool const receives = rank_ != sender && (leads() || to == To::all);
  if (!receives && rank_ != sender) return;
  timed_transfer(*comm_, receives ? bytes : 0, [&] {
    constexpr std::size_t most = 1 << 30;  // MPI counts in ints.
    for (std::size_t done = 0; done < bytes; done += most) {
      void* const piece = static_cast<char*>(data) + done;
      auto const count = static_cast<int>(std::min(most, bytes - done));
      to == To::all ? comm_->broadcast(sender, piece, count) : comm_->send(sender, 0, piece, count);
    }
  });
}

void Ranks::sendrecv(Halo const& with_previous, Halo const& with_next) const {
  if (size_ == 1) return;
  require_fits_int(std::max(with_previous.out_bytes, with_next.out_bytes));
  exchange_status();
  timed_transfer(*comm_, with_previous.in_bytes + with_next.in_bytes,
                 [&] { comm_->sendrecv(with_previous, with_next); });
}

std::atomic<int>& Ranks::node_counter() const {
  if (size_ == 1) throw std::logic_error("a rank alone shares no counter");
  exchange_status();
  std::atomic<int>& counter = comm_->node_counter();
  if (rank_ == on_this_node_[0]) counter = 0;
  exchange_status();
  return counter;
}

}  // namespace yoke::run
