#include "detector.hpp"

#include <algorithm>

#include "core/runtime.hpp"
#include "points.hpp"
#include "spacing.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/transfer/stream.hpp"
#include "yoke/workloads/hough_kernels.hpp"

namespace yoke::hough {
namespace {

class DeviceDetector final : public Detector {
 public:
  explicit DeviceDetector(Config config) : config_(std::move(config)) {}

  Detection detect(Picture const& picture, DetectorTime& time) override {
    Exec const& exec = stream_.exec();
    Region const region("yoke::hough::copy");
    Stopwatch clock;
    io::Image const& image = picture.image;
    bool const given = config_.edges == Edges::given;
    bool const drawing = !picture.strokes.empty();
    if (edges_.extent_int(0) != image.height || edges_.extent_int(1) != image.width) resize(image);
    if (given) to_device(exec, edges_, drawing ? picture.strokes : image.pixels);
    if (grey_.size() > 0) to_device(exec, grey_, image.pixels);
    time.copy += clock.lap();

    region.next("yoke::hough::edges");
    auto const [low, high, stroke_width] = config_.edge_settings;
    if (config_.edges == Edges::canny) canny(exec, grey_, edges_, low, high);
    if (config_.edges == Edges::automatic) {
      canny(exec, grey_, both_sides_, low, high);
      centre_strokes(exec, grey_, both_sides_, edges_, stroke_width);
    }
    exec.fence();  // The clock is read next.
    time.edges += clock.lap();

    region.next("yoke::hough::voting");
    Detection found;
    if (config_.lines) find_lines(drawing || config_.edges == Edges::automatic, found);
    found.edge_pixels = config_.lines ? finder_->edge_pixels() : count_edges(exec, edges_);
    if (config_.circles) {
      found.circles =
          config_.circle_method == CircleMethod::ring
              ? find_circles(exec, edges_, *config_.circles)
              : find_circles_by_gradient(exec, grey_, *config_.circles, config_.edge_settings);
    }
    time.voting += clock.lap();
    return found;
  }

  [[nodiscard]] std::vector<int> accumulator() const override {
    return finder_ ? to_host(stream_.exec(), finder_->accumulator()) : std::vector<int>();
  }

 private:
  // Without `distinct`, every peak is reported as a line, as in OpenCV and scikit-image.
  void find_lines(bool distinct, Detection& found) {
    Exec const& exec = stream_.exec();
    int const height = edges_.extent_int(0);
    int const width = edges_.extent_int(1);
    if (!finder_ || distinct != finder_keeps_all_) {
      LineSettings settings = config_.lines.value();
      if (distinct) settings.max_lines = 0;
      finder_.emplace(exec, width, height, settings);
      finder_keeps_all_ = distinct;
    }
    std::vector<Line> peaks = finder_->find(edges_);
    found.lines = peaks;
    if (distinct) {
      found.lines =
          distinct_lines(peaks, *config_.lines, on_host(exec, edges_).data(), width, height);
      // A long edge between two angles is covered only by several duplicate peaks together, so
      // segments use every peak down to the last line kept.
      if (!peaks.empty() && static_cast<int>(found.lines.size()) == config_.lines->max_lines) {
        auto const last = std::find_if(peaks.begin(), peaks.end(), [&](Line const& peak) {
          return peak.rho == found.lines.back().rho && peak.theta == found.lines.back().theta;
        });
        peaks.erase(last + 1, peaks.end());
      }
    }
    if (config_.segments) found.segments = find_segments(exec, edges_, peaks, *config_.segments);
  }

  void resize(io::Image const& image) {
    finder_.reset();
    grey_ = both_sides_ = edges_ = {};
    auto const map = [&](std::string const& label) {
      return DeviceMatrix<std::uint8_t>(labelled(stream_.exec(), label), image.height, image.width);
    };
    edges_ = map("yoke::hough::edges");
    if (config_.edges != Edges::given || config_.circles) grey_ = map("yoke::hough::grey");
    if (config_.edges == Edges::automatic) both_sides_ = map("yoke::hough::both_sides");
  }

  Config config_;
  transfer::Stream stream_;
  DeviceMatrix<std::uint8_t> grey_, both_sides_, edges_;
  std::optional<LineFinder> finder_;
  bool finder_keeps_all_ = false;
};

}  // namespace

std::unique_ptr<Detector> make_detector(Config const& config) {
  return std::make_unique<DeviceDetector>(config);
}

}  // namespace yoke::hough
