#include <mpi.h>

#include <array>
#include <cstdlib>
#include <new>
#include <numeric>
#include <thread>

#include "communicator.hpp"
#include "core/threads.hpp"

// Return codes are not checked, because MPI's default error handler aborts all ranks.
namespace yoke::run {
namespace {

// MPI_Wait spins, and so would take a core from the ranks that it is waiting for.
void await(MPI_Request& request) {
  int done = 0;
  for (Backoff backoff; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) {
    if (backoff.seconds() > 1) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    backoff.pause();
  }
}

bool is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

// A launcher kills all ranks once one exits with an error, so all wait until the error is printed.
void end_mpi() {
  if (!is_running()) return;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  await(request);
  MPI_Finalize();
}

class MpiCommunicator final : public Communicator {
 public:
  explicit MpiCommunicator(MPI_Comm all) : all_(all) {
    MPI_Comm_rank(all_, &rank);
    MPI_Comm_size(all_, &size);
    MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node_);
    int neighbours = 0;
    MPI_Comm_size(node_, &neighbours);
    on_this_node.resize(neighbours);
    MPI_Allgather(&rank, 1, MPI_INT, on_this_node.data(), 1, MPI_INT, node_);
  }

  ~MpiCommunicator() override {
    if (!is_running()) return;  // The program has ended MPI itself.
    if (counter_ != nullptr) MPI_Win_free(&window_);
    MPI_Comm_free(&node_);
    MPI_Comm_free(&all_);
  }
  MpiCommunicator(MpiCommunicator const&) = delete;
  MpiCommunicator& operator=(MpiCommunicator const&) = delete;

  std::shared_ptr<Communicator> split(int colour) override {
    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split(all_, colour < 0 ? MPI_UNDEFINED : colour, rank, &part);
    return colour < 0 ? nullptr : std::make_shared<MpiCommunicator>(part);
  }

  // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): await() completes the request.
  void allgather_status(std::int64_t mine, std::int64_t* all) override {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(&mine, 1, MPI_INT64_T, all, 1, MPI_INT64_T, all_, &request);
    await(request);
  }
  // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

  void allgatherv(void const* mine, void* all, std::vector<int> const& bytes) override {
    std::vector<int> starts(size);
    std::exclusive_scan(bytes.begin(), bytes.end(), starts.begin(), 0);
    MPI_Allgatherv(mine, bytes[rank], MPI_BYTE, all, bytes.data(), starts.data(), MPI_BYTE, all_);
  }

  void allreduce_sum(std::vector<std::int64_t>& values) override {
    constexpr std::size_t piece = 1 << 27;  // MPI counts in ints.
    for (std::size_t first = 0; first < values.size(); first += piece) {
      auto const count = static_cast<int>(std::min(piece, values.size() - first));
      MPI_Allreduce(MPI_IN_PLACE, &values[first], count, MPI_INT64_T, MPI_SUM, all_);
    }
  }

  void broadcast(int sender, void* data, int bytes) override {
    MPI_Bcast(data, bytes, MPI_BYTE, sender, all_);
  }

  void send(int sender, int receiver, void* data, int bytes) override {
    if (sender == receiver) return;
    if (rank == sender) MPI_Send(data, bytes, MPI_BYTE, receiver, 0, all_);
    if (rank == receiver) MPI_Recv(data, bytes, MPI_BYTE, sender, 0, all_, MPI_STATUS_IGNORE);
  }

  void sendrecv(Ranks::Halo const& with_previous, Ranks::Halo const& with_next) override {
    int const previous = (rank + size - 1) % size;
    int const next = (rank + 1) % size;
    auto const shift = [&](Ranks::Halo const& out, int to, Ranks::Halo const& in, int from) {
      MPI_Sendrecv(out.out, static_cast<int>(out.out_bytes), MPI_BYTE, to, 0, in.in,
                   static_cast<int>(in.in_bytes), MPI_BYTE, from, 0, all_, MPI_STATUS_IGNORE);
    };
    shift(with_next, next, with_previous, previous);
    shift(with_previous, previous, with_next, next);
  }

  std::atomic<int>& node_counter() override {
    static_assert(std::atomic<int>::is_always_lock_free, "a lock would be private to a process");
    if (counter_ != nullptr) return *counter_;
    bool const owner = rank == on_this_node[0];
    MPI_Aint bytes = owner ? sizeof(std::atomic<int>) : 0;
    void* memory = nullptr;
    MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, node_, &memory, &window_);
    int unit = 0;
    MPI_Win_shared_query(window_, 0, &bytes, &unit, &memory);
    counter_ = owner ? new (memory) std::atomic<int> : static_cast<std::atomic<int>*>(memory);
    return *counter_;
  }

 private:
  MPI_Comm all_;
  MPI_Comm node_ = MPI_COMM_NULL;
  MPI_Win window_ = MPI_WIN_NULL;
  std::atomic<int>* counter_ = nullptr;
};

}  // namespace

std::shared_ptr<Communicator> connect() {
  if (!is_running()) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    std::atexit(end_mpi);  // MPI cannot start twice, so it stays for later calls.
  }
  MPI_Comm all = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &all);
  return std::make_shared<MpiCommunicator>(all);
}

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  std::string const version = text.data();
  return version.substr(0, version.find_first_of(",\n"));
}

}  // namespace yoke::run
