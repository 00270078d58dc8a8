#include "drive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "sensor_lines.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/error.hpp"

namespace yoke::neural {
namespace {

using Kind = SensorLines::Kind;

// A histogram with logarithmic bins from 1 ns up, so that memory does not grow with the steps.
class Latencies {
 public:
  void add(double microseconds) {
    double const bin = std::ceil(bins_per_octave * std::log2(std::max(1e3 * microseconds, 1.0)));
    ++counts_.at(std::min(static_cast<std::size_t>(bin), counts_.size() - 1));
    ++total_;
  }

  [[nodiscard]] double quantile(double share) const {
    double left = share * total_;
    int bin = 0;
    while ((left -= counts_.at(bin)) > 0) ++bin;
    return 1e-3 * std::exp2(1.0 * bin / bins_per_octave);
  }

 private:
  static constexpr int bins_per_octave = 32;
  std::array<double, 40 * bins_per_octave> counts_{};
  double total_ = 0;
};

// Policies that see the same observations, each with its own state.
class Ensemble {
 public:
  explicit Ensemble(std::vector<Policy> policies) : action_(policies.at(0).shape.outputs) {
    for (Policy& policy : policies) members_.emplace_back(std::move(policy));
    for (std::size_t i = 1; i < members_.size(); ++i) {
      Policy const& other = members_[i].policy();
      auto const agree = [](auto const& a, auto const& b) {
        return a.empty() || b.empty() || a == b;
      };
      if (other.shape.inputs != first().shape.inputs ||
          other.shape.outputs != first().shape.outputs ||
          !agree(other.input_names, first().input_names) ||
          !agree(other.output_names, first().output_names)) {
        throw InputError(
            fmt::format("policy {} has other inputs or outputs than the first", i + 1));
      }
    }
    reset();
  }

  [[nodiscard]] Policy const& first() const { return members_[0].policy(); }
  [[nodiscard]] std::vector<float> const& action() const { return action_; }

  void reset() {
    for (Controller& member : members_) member.reset();
    for (int i = 0; i < first().shape.outputs; ++i) action_[i] = first().in_own_units(i, 0);
  }

  void act(std::vector<float> const& observation) {
    std::fill(action_.begin(), action_.end(), -0.0F);  // Starting at -0 keeps a zero's sign.
    for (Controller& member : members_) {
      auto const& own = member.act(observation);
      for (int i = 0; i < first().shape.outputs; ++i)
        action_[i] += member.policy().in_own_units(i, own[i]);
    }
    for (float& sum : action_) sum /= static_cast<float>(members_.size());
  }

 private:
  std::vector<Controller> members_;
  std::vector<float> action_;
};

// Uses the fewest digits that read back as the same floats.
std::string line_of(std::vector<float> const& values) {
  return fmt::format("{}\n", fmt::join(values, ","));
}

// A log of the observations. Each line is flushed, so the file is complete however the run ends.
class Record {
 public:
  explicit Record(io::Path path) : path_(std::move(path)) {
    if (path_.empty()) return;
    if (is_regular_file(path_))
      throw InputError(path_.string() + " exists already, and a record replaces nothing");
    file_.open(path_);
    write(fmt::format("{}{}\n", record_mark, record_format));
  }

  void add(Kind kind, std::vector<float> const& observation) {
    if (!path_.empty())
      write(kind == Kind::observation ? line_of(observation)
            : kind == Kind::reset     ? "reset\n"
                                      : "hold\n");
  }

 private:
  void write(std::string const& text) {
    if (!(file_ << text << std::flush))
      throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
  }

  io::Path path_;
  std::ofstream file_;
};

}  // namespace

DriveReport drive(std::vector<Policy> policies, io::ByteSource observations, std::ostream& actions,
                  std::ostream& complaints, DriveOptions const& options) {
  Ensemble ensemble(std::move(policies));
  SensorLines sensors(ensemble.first().shape.inputs, ensemble.first().input_names, options.columns);
  Record record(options.record);
  io::LineReader lines(std::move(observations));
  Latencies latencies;
  DriveReport report;
  try {
    while (auto const line = lines.next()) {
      if (options.joins_midway && lines.number() == 1) {
        if (!sensors.read_only_header(*line))
          complaints << "input line 1: passed over, since its beginning may have been missed\n";
        continue;
      }
      Stopwatch const clock;
      Kind const kind = sensors.read(*line, lines.number());
      if (kind == Kind::nothing) continue;
      if (kind == Kind::broken && !options.hold) throw InputError(sensors.complaint());
      if (kind == Kind::observation) ensemble.act(sensors.observation());
      if (kind == Kind::reset) {
        ensemble.reset();
      } else {
        if (!(actions << line_of(ensemble.action()) << std::flush))
          throw std::runtime_error("cannot write the actions");
        double const microseconds = 1e6 * clock.seconds();
        latencies.add(microseconds);
        report.missed += microseconds > options.deadline_microseconds ? 1 : 0;
        ++report.steps;
      }
      record.add(kind, sensors.observation());
      if (kind != Kind::broken) continue;
      ++report.broken;
      complaints << sensors.complaint() + "; holding the last action\n";
    }
    sensors.end();
  } catch (Interrupted const&) {
    report.interrupted = true;
  }
  report.median_microseconds = latencies.quantile(0.5);
  report.p99_microseconds = latencies.quantile(0.99);
  return report;
}

}  // namespace yoke::neural
