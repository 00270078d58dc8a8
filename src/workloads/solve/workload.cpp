#include <fmt/format.h>

#include <algorithm>

#include "control.hpp"
#include "io/frame_store.hpp"
#include "results.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/digest.hpp"

namespace yoke::solve {
namespace {

constexpr int write_stage = 2;

std::string fingerprint(System const& system) {
  Digest digest;
  digest.add(system.matrix.starts);
  digest.add(system.matrix.columns);
  digest.add(system.matrix.values);
  digest.add(system.rhs);
  if (!system.start.empty()) digest.add(system.start);
  return digest.hex();
}

class Run final : public run::Workload {
 public:
  explicit Run(Config config) : config_(std::move(config)), series_(config_, sink()) {
    if (system().sides() > 1) record_.history.columns.push_back({"rhs"});
  }

  [[nodiscard]] io::Table const& history() const override { return record_.history; }
  [[nodiscard]] std::size_t step() const override { return series_.iterations() + solver_->side(); }
  [[nodiscard]] bool overshot() const override { return series_.overshot(); }
  [[nodiscard]] bool done() const override { return series_.done(); }
  [[nodiscard]] std::string failure() const override { return series_.failure(); }

  [[nodiscard]] run::Progress progress() const override {
    double const iterations = solver_->iterations();
    double const digits = std::log(residual_) / std::log(config_.settings.tolerance);
    double const own = std::clamp(std::max(iterations / config_.max_iterations, digits), 0.0, 1.0);
    return {(solver_->side() + own) / system().sides(), static_cast<double>(series_.iterations()),
            "iterations", fmt::format("residual {:.2e}", residual_)};
  }

  void use_folder(io::Path const& folder) override {
    if (saving().every == 0 || saving().statistics) return;
    store_.emplace(folder, io::Axis{"row", static_cast<std::size_t>(saving().width(system()))},
                   saving().single_precision, solver_->iterations() / saving().every);
  }

  void advance() override {
    if (!loop_) loop_.emplace();
    series_.advance();
    take_residuals();
  }

  void flush() override {
    solver_->flush();
    take_residuals();
    Stopwatch const syncing;
    if (store_) store_->sync();
    other_seconds_[write_stage] += syncing.seconds();
    record_.times = solver_->times();
    for (std::size_t i = 0; i < other_seconds_.size(); ++i)
      record_.times.seconds.at(i) += other_seconds_.at(i);
    if (loop_) record_.loop_seconds += loop_->seconds();
    loop_.reset();
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    checkpoint.note("system", fingerprint(system()));
    checkpoint.note("loop_seconds", record_.loop_seconds);
    auto const& seconds = record_.times.seconds;
    checkpoint.write({"stage_seconds", {{"stage", seconds.size()}}}, seconds.data(),
                     seconds.size());
    checkpoint.write_values("history", record_.history.values);
    checkpoint.write_values("statistics", record_.statistics);
    series_.save(checkpoint);
  }

  void load(io::Hdf5Reader const& checkpoint) override {
    if (checkpoint.text("system") != fingerprint(system())) {
      throw InputError(
          "cannot resume: solve.matrix, solve.rhs or solve.start has changed since the checkpoint. "
          "Use another "
          "--out, or --force to start again");
    }
    record_.loop_seconds = checkpoint.number("loop_seconds");
    checkpoint.read("stage_seconds", other_seconds_.data(), other_seconds_.size());
    record_.history.values = checkpoint.read<double>("history");
    record_.statistics = checkpoint.read<double>("statistics");
    series_.load(checkpoint);
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    if (store_) store_->publish(arrays, "frames");
    return write_results(config_, record_, series_, arrays);
  }

 private:
  [[nodiscard]] System const& system() const { return *config_.system; }
  [[nodiscard]] Saving const& saving() const { return config_.settings.saving; }

  FrameSink sink() {
    auto const expect = [this](std::size_t frames) {
      // Leave disk space for a checkpoint's five vectors, and the history there and in its file.
      auto const values =
          5.0 * system().rows() + 3.0 * static_cast<double>(history().values.size());
      if (store_) store_->reserve(frames, values * sizeof(double) + 1e5);
    };
    auto const take = [this](void const* bytes, std::size_t frames) {
      if (store_) return store_->append(bytes, frames);
      auto const* const first = static_cast<double const*>(bytes);
      record_.statistics.insert(record_.statistics.end(), first,
                                first + frames * saving().width(system()));
    };
    return {expect, take};
  }

  void take_residuals() {
    std::vector<double> const residuals = solver_->take_residuals();
    auto iteration = series_.iterations() - static_cast<std::int64_t>(residuals.size());
    for (double const residual : residuals) {
      residual_ = residual;
      if (++iteration % config_.history_every != 0) continue;
      std::vector<double> row = {static_cast<double>(iteration), residual, solver_->side() + 1.0};
      row.resize(record_.history.columns.size());
      record_.history.add_row(row);
    }
  }

  Config config_;
  Record record_;
  double residual_ = 1;
  std::array<double, 3> other_seconds_ = {};  // Stage times that the solver has not counted.
  std::optional<Stopwatch> loop_;             // Runs from the first advance() after a flush().
  std::optional<io::FrameStore> store_;
  Series series_;  // Declared late, because its thread uses the members above.
  Solver* solver_ = &series_.solver();
};

}  // namespace

run::Plan plan(io::Deck& deck, std::uint64_t /*seed*/) {
  Config const config = read_config(deck);
  System const& system = *config.system;
  Settings const& settings = config.settings;
  Saving const& saving = settings.saving;
  double const vector = 8.0 * system.rows();
  bool const assembles = system.grid > 0 && settings.product == Product::library;
  BufferLayout const buffer(system, settings);
  double const ring =
      (settings.overlap ? settings.ring : 1) * static_cast<double>(buffer.bytes(buffer.frames));
  // Most runs end long before a generous limit. The 64 bytes allow for vector growth and copies.
  double const iterations = std::min(config.max_iterations, 1'000'000);
  double record = 64 * iterations / config.history_every;
  if (saving.statistics && saving.every > 0)
    record += 64 * iterations / saving.every * saving.width(system);
  double const host =
      ((has_basis(settings) ? 2 : 1) + 3 * (system.sides() - 1) + (system.start.empty() ? 0 : 1)) *
          vector +
      record + (assembles ? 12.0 * static_cast<double>(system.entries()) + vector : 0) +
      (transfer::device_shares_host_memory() ? 0 : ring);
  run::Plan plan = {
      host, device_bytes(system, settings) + ring,
      has_basis(settings) ? "solve.restart, solve.grid or solve.ring" : "solve.grid or solve.ring",
      [config] { return std::make_unique<Run>(config); }};
  if (saving.every > 0 && !saving.statistics) plan.files = io::FrameStore::segment_names();
  if (saving.every > 0 && saving.statistics) plan.files = {"statistics.csv"};
  plan.files.emplace_back("solution.csv");
  if (!config.singularities.empty() && !config.unsolvable(0)) {
    plan.warnings.push_back("the matrix is singular, so there are many solutions or none: " +
                            config.singularities[0].cause);
  }
  return plan;
}

}  // namespace yoke::solve
