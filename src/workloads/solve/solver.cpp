#include <cstring>
#include <optional>
#include <utility>

#include "config.hpp"
#include "core/runtime.hpp"
#include "framer.hpp"
#include "methods.hpp"
#include "transfer/graph.hpp"
#include "yoke/transfer/pipeline.hpp"

namespace yoke::solve {
namespace {

constexpr int longest_graph = 16;  // The most iterations in one CUDA graph.

// Copies the Control into the header of a pipeline slot.
void seal(Exec const& exec, Control const* control, void* buffer) {
  Kokkos::parallel_for(
      "yoke::solve::seal", Range(exec, 0, sizeof(Control) / sizeof(double)),
      KOKKOS_LAMBDA(Index i) {
        memcpy(static_cast<double*>(buffer) + i, reinterpret_cast<double const*>(control) + i,
               sizeof(double));
      });
}

// The host queues batches of iterations as if the run never stopped. The Control that comes back
// with each batch says how far the device really got.
class DeviceSolver final : public Solver {
 public:
  DeviceSolver(System const& system, Settings const& settings, FrameSink sink)
      : every_(settings.saving.every),
        overlap_(settings.overlap),
        graph_length_(settings.multigrid ? 1 : longest_graph),
        layout_(system, settings),
        sink_(std::move(sink)),
        iteration_(stream_.exec(), system, settings),
        framer_(make_framer(stream_.exec(), system, settings.saving, iteration_.passes(),
                            iteration_.x())),
        known_(iteration_.respond()),
        ended_(known_.status != Status::running),
        arrived_(known_),
        pipeline_(stream_, layout_.bytes(layout_.frames), overlap_ ? settings.ring : 1) {}

  void advance(int limit) override {
    int const room = std::min(limit - queued_, iteration_.cycle() - steps_queued());
    if (known_.status != Status::running || room <= 0) return flush();
    int const first = queued_;
    int last = first + std::min(iterations_per_batch(), room);
    if (frames_by(last) - frames_by(first) >= layout_.frames)
      last = (frames_by(first) + layout_.frames) * every_;
    if (sink_.expect) sink_.expect(frames_by(last));

    Region const region("yoke::solve::wait_for_ring");
    auto* const buffer = static_cast<char*>(pipeline_.acquire());
    region.next("yoke::solve::compute");
    int frames = 0;
    for (int frame = frames_by(first) + 1; frame <= frames_by(last); ++frame) {
      queue_up_to(frame * every_);
      iteration_.update_solution(steps_queued());
      framer_(buffer + layout_.bytes(frames++));
    }
    queue_up_to(last);
    seal(stream_.exec(), iteration_.passes().control, buffer);
    transfer::check_launches();
    region.next("yoke::solve::copy");
    pipeline_.submit(layout_.bytes(frames),
                     [this, first](void const* bytes) { unpack(first, bytes); });
    overlap_ ? take_arrivals() : flush();
  }

  void flush() override {
    Region const region("yoke::solve::write");
    pipeline_.drain();
    take_arrivals();
    if (!ended_) {
      iteration_.update_solution(known_.iteration - known_.restarted);
      if (known_.status != Status::running) arrived_ = known_ = iteration_.respond();
      ended_ = known_.status != Status::running;
    }
    queued_ = known_.iteration;
  }

  void select(System const& system, int side) override {
    if (side < 0 || side >= system.sides() || system.rows() != iteration_.passes().rows)
      throw std::out_of_range("the solver's system has no such right-hand side");
    flush();
    iteration_.select(system, side);
    side_ = side;
    go_on_from(iteration_.respond());
  }

  [[nodiscard]] int side() const override { return side_; }
  [[nodiscard]] int iterations() const override { return known_.iteration; }

  [[nodiscard]] Reason reason() const override {
    if (!ended_) return Reason::limit;  // respond() may yet overrule a latch.
    switch (known_.status) {
      case Status::converged:
        return Reason::converged;
      case Status::diverged:
        return Reason::diverged;
      case Status::stagnated:
        return Reason::stagnated;
      case Status::rounding:
        return Reason::rounding;
      case Status::singular:
        return Reason::singular;
      default:
        return Reason::breakdown;
    }
  }

  [[nodiscard]] bool progressing() const override {
    return known_.iteration - known_.lowest_estimate.time <= iteration_.patience();
  }

  [[nodiscard]] Method method() const override { return iteration_.method(); }
  [[nodiscard]] Product product() const override { return iteration_.product(); }
  transfer::StageTimes times() override { return pipeline_.times(); }
  std::vector<double> take_residuals() override { return std::exchange(residuals_, {}); }
  double true_residual() override { return iteration_.true_residual().plain; }
  double scaled_residual() override { return iteration_.true_residual().scaled; }
  std::vector<double> solution() override { return iteration_.solution(); }
  void save(io::Hdf5Writer& checkpoint) override { iteration_.save(checkpoint); }

  void load(io::Hdf5Reader const& checkpoint) override { go_on_from(iteration_.load(checkpoint)); }

 private:
  void go_on_from(Control const& control) {
    arrived_ = known_ = control;
    ended_ = known_.status != Status::running;
    queued_ = known_.iteration;
  }

  [[nodiscard]] int frames_by(int iteration) const { return every_ > 0 ? iteration / every_ : 0; }

  [[nodiscard]] int steps_queued() const { return queued_ - known_.restarted; }

  // A GMRES step reads the whole basis, so its batches are short to keep signals from waiting long.
  [[nodiscard]] int iterations_per_batch() const {
    return std::min(layout_.iterations, method() == Method::gmres ? longest_graph : INT_MAX);
  }

  // Launches the iterations as graphs where it can. Kokkos Kernels cannot be recorded, as a
  // vendor's library may allocate. Nor can GMRES, whose kernels differ from step to step.
  void queue_up_to(int last) {
    while (queued_ < last) {
      int const count = std::min(last - queued_, graph_length_);
      int const step = steps_queued();
      queued_ += count;
      auto const queue = [this, step, count] {
        for (int i = 0; i < count; ++i) iteration_.queue_one(step + i);
      };
      if (product() == Product::library || method() == Method::gmres) {
        queue();
        continue;
      }
      std::optional<transfer::Graph>& graph = graphs_[count];
      if (!graph) graph.emplace(stream_, queue, transfer::Kernels::overlap);
      graph->launch();
    }
  }

  // Runs on the pipeline's thread.
  void unpack(int first, void const* buffer) {
    Control control = {};
    std::memcpy(&control, buffer, sizeof control);
    if (int const frames = frames_by(control.iteration) - frames_by(first);
        frames > 0 && sink_.take)
      sink_.take(static_cast<char const*>(buffer) + BufferLayout::header_bytes, frames);
    std::lock_guard const lock(arriving_);
    for (int i = first + 1; i <= control.iteration; ++i)
      arrived_residuals_.push_back(control.residuals[i % Control::log_size]);
    arrived_ = control;
  }

  void take_arrivals() {
    std::lock_guard const lock(arriving_);
    known_ = arrived_;
    residuals_.insert(residuals_.end(), arrived_residuals_.begin(), arrived_residuals_.end());
    arrived_residuals_.clear();
  }

  int every_;
  bool overlap_;
  int graph_length_;
  BufferLayout layout_;
  FrameSink sink_;
  transfer::Stream stream_;
  Iteration iteration_;
  Framer framer_;
  int side_ = 0;
  int queued_ = 0;
  Control known_;
  bool ended_;
  std::vector<double> residuals_;

  std::mutex arriving_;  // Guards the next two members.
  Control arrived_;
  std::vector<double> arrived_residuals_;

  std::array<std::optional<transfer::Graph>, longest_graph + 1> graphs_;  // By iteration count.
  transfer::Pipeline pipeline_;  // Declared last, because its thread uses the other members.
};

}  // namespace

std::unique_ptr<Solver> make_solver(System const& system, Settings const& settings,
                                    FrameSink sink) {
  if (system.grid < 0 || system.grid > System::max_grid || system.rows() < 1)
    throw std::invalid_argument("a system needs a matrix, or a grid of 1 to System::max_grid");
  std::size_t const rows = system.rows();
  std::size_t const guessed = system.start.size();
  if (system.rhs.size() % rows != 0 ||
      (guessed > 0 && guessed != rows && guessed != system.rhs.size()))
    throw std::invalid_argument("each right-hand side and first guess needs a value for each row");
  io::Deck::check(settings);
  return std::make_unique<DeviceSolver>(system, settings, std::move(sink));
}

}  // namespace yoke::solve
