#include "detector.hpp"

#include "yoke/core/region.hpp"
#include "yoke/core/stopwatch.hpp"
#include "yoke/transfer/stream.hpp"
#include "yoke/workloads/hough_kernels.hpp"

namespace yoke::hough {
namespace {

class DeviceDetector final : public Detector {
 public:
  explicit DeviceDetector(Config config) : config_(std::move(config)) {}

  Detection detect(io::Image const& image, DetectorTime& time) override {
    Exec const& exec = stream_.exec();
    Region const region("yoke::hough::copy");
    Stopwatch clock;
    if (edges_.extent_int(0) != image.height || edges_.extent_int(1) != image.width) resize(image);
    to_device(exec, config_.canny ? grey_ : edges_, image.pixels);
    time.copy += clock.lap();

    region.next("yoke::hough::edges");
    if (config_.canny) canny(exec, grey_, edges_, config_.canny_low, config_.canny_high);
    exec.fence();  // The clock is read next.
    time.edges += clock.lap();

    region.next("yoke::hough::voting");
    Detection found;
    found.lines = finder_->find(edges_);
    found.edge_pixels = finder_->edge_pixels();
    if (config_.segments)
      found.segments = find_segments(exec, edges_, found.lines, *config_.segments);
    if (config_.circles) found.circles = find_circles(exec, edges_, *config_.circles);
    time.voting += clock.lap();
    return found;
  }

  [[nodiscard]] std::vector<int> accumulator() const override {
    return to_host(stream_.exec(), finder_->accumulator());
  }

 private:
  void resize(io::Image const& image) {
    Exec const& exec = stream_.exec();
    finder_.reset();
    grey_ = edges_ = {};
    edges_ =
        DeviceMatrix<std::uint8_t>(labelled(exec, "yoke::hough::edges"), image.height, image.width);
    if (config_.canny)
      grey_ = DeviceMatrix<std::uint8_t>(labelled(exec, "yoke::hough::grey"), image.height,
                                         image.width);
    finder_.emplace(exec, image.width, image.height, config_.lines);
  }

  Config config_;
  transfer::Stream stream_;
  DeviceMatrix<std::uint8_t> grey_, edges_;
  std::optional<LineFinder> finder_;
};

}  // namespace

std::unique_ptr<Detector> make_detector(Config const& config) {
  return std::make_unique<DeviceDetector>(config);
}

}  // namespace yoke::hough
