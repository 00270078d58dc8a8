#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>

#include "present.hpp"
#include "space.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/error.hpp"
#include "yoke/core/region.hpp"
#include "yoke/core/stopwatch.hpp"
#include "yoke/core/threads.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::hough {
namespace {

io::Image decode(Config const& config, int image) {
  inspect(config, config.images[image]);
  return io::read_image(config.images[image], config.canny ? io::Tone::grey : io::Tone::mask);
}

// An image is a step, and the ranks take them in turn. Decoding takes far longer than voting, so
// threads decode the next ones meanwhile.
class Run final : public run::Workload {
 public:
  Run(Config config, int decoders, run::Ranks ranks)
      : config_(std::move(config)),
        ranks_(std::move(ranks)),
        decoders_(decoders),
        detector_(make_detector(config_)) {}

  [[nodiscard]] io::Table const& history() const override { return catalogue_.history; }
  [[nodiscard]] bool done() const override { return catalogue_.images() >= images(); }
  [[nodiscard]] bool overshot() const override { return catalogue_.images() > images(); }

  [[nodiscard]] run::Progress progress() const override {
    return {1.0 * catalogue_.images() / images(), pixels_, "pixels",
            fmt::format("image {} of {}", catalogue_.images(), images())};
  }

  void advance() override {
    int const index = catalogue_.images() + ranks_.rank();
    Catalogue mine;
    if (index < images()) examine(index, mine);
    int const before = catalogue_.images();
    catalogue_.add_round(mine, ranks_);
    for (int image = before; image < catalogue_.images(); ++image)
      pixels_ += catalogue_.history.at(image, 1) * catalogue_.history.at(image, 2);
  }

  void save(io::Hdf5Writer& checkpoint) const override {
    catalogue_.save(checkpoint);
    checkpoint.note("images", fingerprint());
    checkpoint.write({"phase_seconds", {{"phase", 4}}, "s"},
                     std::vector{waiting_seconds_, time_.copy, time_.edges, time_.voting});
  }

  void load(io::Hdf5Reader const& checkpoint) override {
    catalogue_.load(checkpoint);
    if (!overshot() && checkpoint.text("images") != fingerprint()) {
      throw InputError("cannot resume: hough.image no longer begins with the files that are done");
    }
    auto const seconds = checkpoint.read<double>("phase_seconds");
    waiting_seconds_ = seconds.at(0);
    time_ = {seconds.at(1), seconds.at(2), seconds.at(3)};
  }

  run::Findings finish(io::Hdf5Writer& arrays) override {
    if (auto const first = catalogue_.first_sound_image(); first && !specimen_) {
      io::Image const image = decode(config_, *first);
      detector_->detect(image, time_);
      specimen_.emplace(*first, image, detector_->accumulator());
    }
    run::Findings findings =
        present(config_, catalogue_, specimen_ ? &*specimen_ : nullptr, arrays);
    findings.phases = {{"decoding", waiting_seconds_},
                       {"copy", time_.copy},
                       {"edges", time_.edges},
                       {"voting", time_.voting}};
    return findings;
  }

 private:
  [[nodiscard]] int images() const { return static_cast<int>(config_.images.size()); }

  io::Image await(int index) {
    Region const region("yoke::hough::decoding");
    for (auto waiting = static_cast<int>(ahead_.size()); waiting < decoders_; ++waiting) {
      int const next = index + waiting * ranks_.size();
      if (next >= images()) break;
      ahead_.push_back(std::async(std::launch::async, decode, std::cref(config_), next));
    }
    auto decoding = std::move(ahead_.front());
    ahead_.pop_front();
    Stopwatch const clock;
    io::Image image = decoding.get();
    waiting_seconds_ += clock.seconds();
    return image;
  }

  void examine(int index, Catalogue& found) {
    try {
      io::Image const image = await(index);
      found.add(index, image, detector_->detect(image, time_));
      if (ranks_.leads() && !catalogue_.first_sound_image())
        specimen_.emplace(index, image, detector_->accumulator());
    } catch (InputError const& error) {
      if (!config_.batch) throw;
      found.add_failure(index, error.what());
    }
  }

  // The names and lengths of the files that are done.
  [[nodiscard]] std::string fingerprint() const {
    Digest digest;
    for (int image = 0; image < catalogue_.images(); ++image) {
      std::error_code missing;
      std::string const entry = fmt::format("{}/{}", config_.images[image].filename().string(),
                                            file_size(config_.images[image], missing));
      digest.add(entry.data(), entry.size());
    }
    return digest.hex();
  }

  Config config_;
  run::Ranks ranks_;
  int decoders_;
  std::unique_ptr<Detector> detector_;
  std::deque<std::future<io::Image>> ahead_;
  Catalogue catalogue_;
  std::optional<Specimen> specimen_;
  DetectorTime time_;
  double waiting_seconds_ = 0;
  double pixels_ = 0;
};

}  // namespace

run::Plan plan(io::Deck& deck, std::uint64_t /*seed*/) {
  Config const config = read_config(deck);
  run::Plan plan;
  if (config.images.empty())
    plan.missing = "hough.image is missing; it must be an image, a folder of them, or a list";
  double decoding = 0;
  double accumulator = 0;
  for (io::Path const& image : config.images) {
    try {
      auto const [width, height, bytes] = inspect(config, image);
      double const pixels = 1.0 * width * height;
      decoding = std::max(decoding, 2 * bytes + pixels);
      accumulator = std::max(
          accumulator, 4 * Space::bins_for(width, height, config.lines) * config.lines.angles);
      double const points = 4 * (config.circles ? 3 * pixels : std::min(pixels, 0x1p24));
      plan.device_bytes = std::max(plan.device_bytes, (config.canny ? 2 : 1) * pixels + points);
    } catch (InputError const&) {
      if (!config.batch) throw;  // A batch reports it in its turn.
    }
  }
  constexpr double decoding_budget = 1e9;
  int const decoders =
      std::min<double>(config.images.size(),
                       std::clamp(decoding_budget / (decoding + 1), 1.0, host_threads() + 1.0));
  plan.host_bytes = decoders * decoding + 2 * accumulator;
  plan.device_bytes += accumulator;
  plan.size_keys = "hough.angles or the image's size, or raise hough.rho";
  auto const images = static_cast<std::int64_t>(config.images.size());
  plan.sharing = {images, fmt::format("each needs an image, of {}", images)};
  plan.files = {"lines.csv"};
  if (config.segments) plan.files.emplace_back("segments.csv");
  if (config.circles) plan.files.emplace_back("circles.csv");
  plan.start_with([config, decoders](run::Ranks const& ranks) {
    return std::make_unique<Run>(config, decoders, ranks);
  });
  return plan;
}

}  // namespace yoke::hough
