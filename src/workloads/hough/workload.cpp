#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>

#include "catalogue.hpp"
#include "core/runtime.hpp"
#include "core/threads.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/error.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::hough {
namespace {

// Reads one of the images and prepares it for the detector. Throws InputError.
Picture decode(Config const& config, int index) {
  io::Path const& path = config.images[index];
  inspect(config, path);
  return picture_of(config, [&](io::Tone tone) { return io::read_image(path, tone); });
}

// A single image of up to 64 MiB is decoded during planning, so that a damaged file is refused
// before the run's folder is created.
struct Decoded {
  std::shared_ptr<Picture const> picture;
  double seconds = 0;
};

std::string names_of(std::vector<io::Path> const& files) {
  std::string names;
  for (io::Path const& file : files)
    names += (names.empty() ? "" : ", ") + file.filename().string();
  return names;
}

// Each step processes one image per rank, dealt round-robin. Decoding takes far longer than voting,
// so background threads decode the next images meanwhile.
class Run final : public run::Workload {
 public:
  Run(Config config, int decoders, Decoded const& first, run::Ranks ranks)
      : config_(std::move(config)),
        ranks_(std::move(ranks)),
        decoders_(decoders),
        detector_(make_detector(config_)),
        waiting_seconds_(first.seconds) {
    if (first.picture)
      ahead_.push_back(std::async(std::launch::deferred, [first] { return *first.picture; }));
  }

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
    if (auto const first = catalogue_.first_readable_image(); first && !sample_) {
      Picture const picture = decode(config_, *first);
      detector_->detect(picture, time_);
      sample_.emplace(*first, picture.image, detector_->accumulator());
    }
    run::Findings findings =
        write_results(config_, catalogue_, sample_ ? &*sample_ : nullptr, arrays);
    findings.phases = {{"decoding", waiting_seconds_},
                       {"copy", time_.copy},
                       {"edges", time_.edges},
                       {"voting", time_.voting}};
    return findings;
  }

 private:
  [[nodiscard]] int images() const { return static_cast<int>(config_.images.size()); }

  Picture await(int index) {
    Region const region("yoke::hough::decoding");
    for (auto waiting = static_cast<int>(ahead_.size()); waiting < decoders_; ++waiting) {
      int const next = index + waiting * ranks_.size();
      if (next >= images()) break;
      ahead_.push_back(std::async(std::launch::async, decode, std::cref(config_), next));
    }
    auto decoding = std::move(ahead_.front());
    ahead_.pop_front();
    Stopwatch const clock;
    Picture picture = decoding.get();
    waiting_seconds_ += clock.seconds();
    return picture;
  }

  void examine(int index, Catalogue& found) {
    try {
      Picture const picture = await(index);
      found.add(index, picture.image, detector_->detect(picture, time_));
      if (ranks_.leads() && !catalogue_.first_readable_image())
        sample_.emplace(index, picture.image, detector_->accumulator());
    } catch (InputError const& error) {
      if (!config_.batch) throw;
      found.add_failure(index, error.what());
    }
  }

  // Hashes the names and sizes of the files that are done, so that a resume can detect a change.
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
  std::deque<std::future<Picture>> ahead_;
  Catalogue catalogue_;
  std::optional<SampleImage> sample_;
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
  Decoded first;
  std::vector<io::Path> stacks;
  for (io::Path const& image : config.images) {
    try {
      io::ImageSize const size = inspect(config, image);
      if (size.more_pages) stacks.push_back(image);
      double const pixels = 1.0 * size.width * size.height;
      decoding = std::max(decoding, 2 * size.bytes + 3 * pixels);
      accumulator = std::max(accumulator, 4 * accumulator_cells(config, size));
      double const points = 4 * (config.circles ? 5 * pixels : std::min(pixels, 0x1p24));
      plan.device_bytes = std::max(plan.device_bytes, 3 * pixels + points);
      if (!config.batch && size.bytes <= 0x1p26) {
        Stopwatch const clock;
        first = {std::make_shared<Picture>(decode(config, 0)), clock.seconds()};
      }
    } catch (InputError const&) {
      if (!config.batch) throw;  // A batch reports the error when it reaches this image.
    }
  }
  if (!config.skipped.empty()) {
    plan.warnings.push_back(
        "these are hidden, or no PNG, JPEG, TIFF, BMP or PGM files by name, and are skipped: " +
        names_of(config.skipped));
  }
  if (!stacks.empty())
    plan.warnings.push_back("only the first page is read of " + names_of(stacks));
  constexpr double decoding_budget = 1e9;
  int const decoders =
      std::min<double>(config.images.size(),
                       std::clamp(decoding_budget / (decoding + 1), 1.0, host_threads() + 1.0));
  plan.host_bytes = decoders * decoding + 2 * accumulator;
  plan.device_bytes += accumulator;
  plan.size_keys = "hough.angles or the image's size, or raise hough.rho";
  auto const images = static_cast<std::int64_t>(config.images.size());
  plan.sharing = {images, fmt::format("each needs an image, of {}", images)};
  if (config.lines) plan.files.emplace_back("lines.csv");
  if (config.segments) plan.files.emplace_back("segments.csv");
  if (config.circles) plan.files.emplace_back("circles.csv");
  plan.start_with([config, decoders, first](run::Ranks const& ranks) {
    return std::make_unique<Run>(config, decoders, first, ranks);
  });
  return plan;
}

}  // namespace yoke::hough
