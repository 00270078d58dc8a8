#include <cuda_runtime.h>

#include <stdexcept>

#include "core/runtime.hpp"
#include "graph.hpp"
#include "launch.hpp"
#include "ring.hpp"
#include "yoke/transfer/detail/event.hpp"

namespace yoke::transfer {
namespace {

void expect_success(cudaError_t status, char const* what) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string(what) + ": " + cudaGetErrorString(status));
}

// The current device is per thread, and a new thread starts on GPU 0 whichever one the rank uses.
void choose(int device) { expect_success(cudaSetDevice(device), "cannot use the GPU"); }

cudaDeviceProp properties_of(int device) {
  cudaDeviceProp properties{};
  expect_success(cudaGetDeviceProperties(&properties, device), "cannot query the GPU");
  return properties;
}

// Works before Kokkos is initialised.
cudaDeviceProp current_properties() {
  int device = 0;
  expect_success(cudaGetDevice(&device), "cannot query the GPU");
  return properties_of(device);
}

std::shared_ptr<void> create_stream() {
  cudaStream_t stream = nullptr;
  expect_success(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking),
                 "cannot create a CUDA stream");
  return {stream, [](cudaStream_t owned) { cudaStreamDestroy(owned); }};
}

std::shared_ptr<CUevent_st> create_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  expect_success(cudaEventCreateWithFlags(&event, flags), "cannot create a CUDA event");
  return {event, cudaEventDestroy};
}

// Kokkos calls cudaMalloc at every team launch for as long as an instance's pool of level 1
// scratch is empty. One launch that asks for some ends that.
void fill_scratch_pool(Exec const& exec) {
  Kokkos::parallel_for("yoke::transfer::fill_scratch_pool",
                       Teams(exec, 1, 32).set_scratch_size(1, Kokkos::PerTeam(64)),
                       KOKKOS_LAMBDA(Team const&){});
  exec.fence();  // A failure should show here, not in the first real kernel.
}

std::shared_ptr<CUgraph_st> record(cudaStream_t stream, std::function<void()> const& queue) {
  expect_success(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal),
                 "cannot record a CUDA graph");
  queue();
  cudaGraph_t graph = nullptr;
  expect_success(cudaStreamEndCapture(stream, &graph), "cannot record a CUDA graph");
  return {graph, cudaGraphDestroy};
}

// Makes every edge a programmatic dependent launch, if the kernels were compiled to support that.
void let_overlap([[maybe_unused]] cudaGraph_t graph) {
#if CUDART_VERSION >= 12030
  if (compiled_capability < 90) return;
#if CUDART_VERSION >= 13000
  auto const get_edges = cudaGraphGetEdges;
  auto const remove_edges = cudaGraphRemoveDependencies;
  auto const add_edges = cudaGraphAddDependencies;
#else
  auto const get_edges = cudaGraphGetEdges_v2;
  auto const remove_edges = cudaGraphRemoveDependencies_v2;
  auto const add_edges = cudaGraphAddDependencies_v2;
#endif
  char const* const what = "cannot change a CUDA graph";
  std::size_t count = 0;
  expect_success(get_edges(graph, nullptr, nullptr, nullptr, &count), what);
  std::vector<cudaGraphNode_t> from(count);
  std::vector<cudaGraphNode_t> to(count);
  std::vector<cudaGraphEdgeData> edges(count);
  expect_success(get_edges(graph, from.data(), to.data(), edges.data(), &count), what);
  expect_success(remove_edges(graph, from.data(), to.data(), edges.data(), count), what);
  for (cudaGraphEdgeData& edge : edges) {
    edge.from_port = cudaGraphKernelNodePortProgrammatic;
    edge.type = cudaGraphDependencyTypeProgrammatic;
  }
  expect_success(add_edges(graph, from.data(), to.data(), edges.data(), count), what);
#endif
}

}  // namespace

Graph::Graph(Stream const& stream, std::function<void()> const& queue, Kernels kernels) {
  if (profiler_attached()) {
    launch_ = queue;
    return;
  }
  choose(stream.exec().cuda_device());
  auto const graph = record(stream.exec().cuda_stream(), queue);
  if (kernels == Kernels::overlap) let_overlap(graph.get());
  cudaGraphExec_t made = nullptr;
  expect_success(cudaGraphInstantiateWithFlags(&made, graph.get(), 0), "cannot make a CUDA graph");
  launch_ = [stream, ready = std::shared_ptr<CUgraphExec_st>(made, cudaGraphExecDestroy)] {
    choose(stream.exec().cuda_device());
    expect_success(cudaGraphLaunch(ready.get(), stream.exec().cuda_stream()),
                   "the GPU refused a graph");
  };
}

struct Event::Mark {
  std::shared_ptr<CUevent_st> event = create_event(cudaEventDefault);
  int device = Exec().cuda_device();
};

Event::Event() : mark_(std::make_shared<Mark>()) {}

void Event::record(Stream const& stream) {
  expect_success(cudaEventRecord(mark_->event.get(), stream.exec().cuda_stream()),
                 "the GPU failed");
}

void Event::wait() const {
  choose(mark_->device);
  expect_success(cudaEventSynchronize(mark_->event.get()), "the GPU failed");
}

void Event::hold(Stream const& stream) const {
  expect_success(cudaStreamWaitEvent(stream.exec().cuda_stream(), mark_->event.get()),
                 "the GPU failed");
}

double Event::seconds_since(Event const& earlier) const {
  float milliseconds = 0;
  expect_success(
      cudaEventElapsedTime(&milliseconds, earlier.mark_->event.get(), mark_->event.get()),
      "cannot read the GPU's clock");
  return milliseconds / 1e3;
}

std::vector<Ring::Slot> Ring::make_slots(std::size_t bytes, int count) {
  char const* const what = "cannot copy from the GPU";
  int const device = Exec().cuda_device();
  auto const copies = std::static_pointer_cast<CUstream_st>(create_stream());
  std::vector<Slot> slots(count);
  for (Slot& slot : slots) {
    void* memory = nullptr;
    expect_success(cudaMallocHost(&memory, bytes), "cannot pin memory");
    slot.memory = {memory, cudaFreeHost};
    auto const event = create_event(cudaEventDisableTiming);
    slot.fetch = [=](Stream const* after, void const* source, std::size_t size) {
      choose(device);
      if (after != nullptr) {
        expect_success(cudaEventRecord(event.get(), after->exec().cuda_stream()), what);
        expect_success(cudaStreamWaitEvent(copies.get(), event.get()), what);
      }
      expect_success(cudaMemcpyAsync(memory, source, size, cudaMemcpyDeviceToHost, copies.get()),
                     what);
      expect_success(cudaEventRecord(event.get(), copies.get()), what);
    };
    slot.wait = [=] { expect_success(cudaEventSynchronize(event.get()), what); };
  }
  return slots;
}

std::optional<std::string> missing_device() {
  int count = 0;
  cudaError_t const status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) {
    return std::string("this is the CUDA build and it finds no usable GPU: ") +
           cudaGetErrorString(status) + " (the openmp build needs none)";
  }
  // An old card that only drives the screen is no reason to refuse.
  std::optional<std::string> reason;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp const card = properties_of(device);
    reason = card_mismatch(card.name, 10 * card.major + card.minor, compiled_capability);
    if (!reason) break;
  }
  return reason;
}

std::string device_name() { return current_properties().name; }

std::string device_identity() {
  cudaUUID_t const uuid = current_properties().uuid;
  return {uuid.bytes, sizeof uuid.bytes};
}

// `yoke check` plans a run's memory without Kokkos, and perhaps on a node without a GPU. It then
// plans for an H100.
int multiprocessors() {
  if (Kokkos::is_initialized()) return Exec().cuda_device_prop().multiProcessorCount;
  return missing_device() ? 132 : current_properties().multiProcessorCount;
}

MultiprocessorLimits multiprocessor_limits() {
  if (!Kokkos::is_initialized() && missing_device()) return {2048, 32, 228 * 1024};
  cudaDeviceProp const card =
      Kokkos::is_initialized() ? Exec().cuda_device_prop() : current_properties();
  return {card.maxThreadsPerMultiProcessor, card.maxBlocksPerMultiProcessor,
          static_cast<int>(card.sharedMemPerMultiprocessor)};
}

double free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  expect_success(cudaMemGetInfo(&free, &total), "cannot query the GPU's memory");
  return static_cast<double>(free);
}

bool device_shares_host_memory() { return false; }

Stream::Stream() : handle_(create_stream()), exec_(static_cast<cudaStream_t>(handle_.get())) {
  fill_scratch_pool(exec_);
}

bool Stream::idle() const {
  choose(exec_.cuda_device());
  cudaError_t const status = cudaStreamQuery(exec_.cuda_stream());
  if (status != cudaErrorNotReady) expect_success(status, "the GPU failed");
  return status == cudaSuccess;
}

void check_launches() {
  cudaError_t const status = cudaGetLastError();
  if (status != cudaErrorNotReady) expect_success(status, "the GPU refused a kernel");
}

}  // namespace yoke::transfer
