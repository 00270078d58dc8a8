#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <ostream>

#include "catalogue.hpp"
#include "io/csv.hpp"
#include "space.hpp"
#include "yoke/core/digest.hpp"
#include "yoke/core/math.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::hough {
namespace {

char const* const script =
#include "scene.js.inc"
    ;

using math::divide_up;

// Crops the accumulator to the bins with votes, and shrinks it by block maxima to keep every peak.
run::Json accumulator_picture(Space const& space, std::vector<int> const& votes) {
  int first = space.zero;
  int last = space.zero;
  for (std::size_t cell = 0; cell < votes.size(); ++cell) {
    if (votes[cell] == 0) continue;
    first = std::min(first, static_cast<int>(cell % space.bins));
    last = std::max(last, static_cast<int>(cell % space.bins));
  }
  int const bin_step = divide_up(last - first + 1, 340);
  int const angle_step = divide_up(space.angles(), 400);
  int const columns = divide_up(space.angles(), angle_step);
  int const rows = divide_up(last - first + 1, bin_step);
  std::vector<int> values(std::size_t{1} * rows * columns);
  for (int angle = 0; angle < space.angles(); ++angle) {
    for (int bin = first; bin <= last; ++bin) {
      int& value = values[(bin - first) / bin_step * columns + angle / angle_step];
      value = std::max(value, votes[angle * space.bins + bin]);
    }
  }
  double const theta_step = std::max(space.theta_step, 1e-3 / space.angles());
  return {{"values", values},
          {"theta", {space.thetas[0] - theta_step / 2, theta_step * angle_step, columns}},
          {"rho", {space.rho(first) - space.rho_step / 2, space.rho_step * bin_step, rows}}};
}

// Returns the first rows that belong to one image, which are its strongest.
run::Json rows_of(io::Table const& table, int image) {
  constexpr std::size_t most = 300;
  run::Json rows = run::Json::array();
  for (std::size_t row = 0; row < table.rows() && rows.size() < most; ++row) {
    double const* const first = &table.values[row * table.columns.size()];
    double const* const last = first + table.columns.size() - 1;
    if (*last == image + 1) rows.push_back(std::vector(first, last));
  }
  return rows;
}

// In a batch, each row also names its image.
void write_csv(io::Table const& table, Config const& config, std::ostream& file) {
  std::size_t const last = table.columns.size() - 1;
  for (std::size_t i = 0; i < last; ++i) file << (i > 0 ? "," : "") << table.columns[i].name;
  file << (config.batch ? ",image,file\n" : "\n");
  for (std::size_t row = 0; row < table.rows(); ++row) {
    double const* const values = &table.values[row * (last + 1)];
    file << fmt::to_string(fmt::join(values, values + last, ","));
    auto const image = static_cast<std::size_t>(values[last]);
    if (config.batch)
      file << ',' << image << ',' << io::csv_text(config.images[image - 1].filename().string());
    file << '\n';
  }
}

void write_accumulator(Space const& space, SampleImage const& sample, io::Hdf5Writer& arrays) {
  std::vector<double> rhos(space.bins);
  for (int bin = 0; bin < space.bins; ++bin) rhos[bin] = space.rho(bin);
  io::Axis const angle{"angle", space.thetas.size()};
  io::Axis const rho{"rho", rhos.size()};
  arrays.write({"accumulator", {angle, rho}, "votes"}, sample.accumulator);
  arrays.write({"theta", {angle}, "radians"}, space.thetas);
  arrays.write({"rho", {rho}, "pixels"}, rhos);
}

void add_sample_image(Config const& config, Catalogue const& catalogue, SampleImage const& sample,
                      io::Hdf5Writer& arrays, run::Findings& findings) {
  std::optional<Space> space;
  if (config.lines) {
    space.emplace(sample.width, sample.height, *config.lines);
    write_accumulator(*space, sample, arrays);
  }
  findings.script = script;
  findings.scene = [&, space]() -> run::Json {
    return {{"name", config.images[sample.image].filename().string()},
            {"size", {sample.width, sample.height}},
            {"covered",
             {sample.thumbnail.width * sample.shrink, sample.thumbnail.height * sample.shrink}},
            {"jpeg", io::encode_jpeg(sample.thumbnail)},
            {"lines", rows_of(catalogue.lines, sample.image)},
            {"segments", rows_of(catalogue.segments, sample.image)},
            {"circles", rows_of(catalogue.circles, sample.image)},
            {"accumulator", space ? accumulator_picture(*space, sample.accumulator) : run::Json()}};
  };
}

}  // namespace

SampleImage::SampleImage(int index, io::Image const& whole, std::vector<int> votes)
    : image(index),
      width(whole.width),
      height(whole.height),
      shrink(divide_up(std::max(width, height), 1200)),
      thumbnail{divide_up(width, shrink), divide_up(height, shrink), {}},
      accumulator(std::move(votes)) {
  for (int top = 0; top < height; top += shrink) {
    for (int left = 0; left < width; left += shrink) {
      int const columns = std::min(shrink, width - left);
      int const rows = std::min(shrink, height - top);
      int sum = 0;
      for (int y = top; y < top + rows; ++y) {
        std::uint8_t const* const first = &whole.pixels[std::size_t{1} * y * width + left];
        sum = std::accumulate(first, first + columns, sum);
      }
      thumbnail.pixels.push_back(sum / (rows * columns));
    }
  }
}

run::Findings write_results(Config const& config, Catalogue const& catalogue,
                            SampleImage const* sample, io::Hdf5Writer& arrays) {
  run::Findings findings;
  Digest digest;
  digest.add(catalogue.history.values);
  auto const edge_pixels = catalogue.history.column(3);
  findings.results = {{"images", catalogue.images()},
                      {"failed_images", catalogue.failures.size()},
                      {"edge_pixels", static_cast<std::int64_t>(std::accumulate(
                                          edge_pixels.begin(), edge_pixels.end(), 0.0))}};
  findings.headline = config.batch ? fmt::format("Found in {} images:",
                                                 catalogue.images() - catalogue.failures.size())
                                   : "Found:";
  auto const publish = [&](std::string const& name, io::Table const& table) {
    digest.add(table.values);
    findings.results[name] = table.rows();
    findings.headline += fmt::format(" {} {},", name, table.rows());
    findings.files[name + ".csv"] = [&](std::ostream& file) { write_csv(table, config, file); };
  };
  if (config.lines) publish("lines", catalogue.lines);
  if (config.segments) publish("segments", catalogue.segments);
  if (config.circles) publish("circles", catalogue.circles);
  findings.headline.back() = '.';
  if (sample != nullptr) {
    digest.add(sample->accumulator);
    add_sample_image(config, catalogue, *sample, arrays, findings);
  }
  findings.digest = digest.hex();
  findings.warnings = catalogue.failures;
  if (!catalogue.failures.empty()) {
    findings.refusal = fmt::format("{} of {} images could not be read", catalogue.failures.size(),
                                   catalogue.images());
  }
  if (config.batch)
    findings.plots = {{"Found in each image", "image", {"lines", "segments", "circles"}}};
  return findings;
}

}  // namespace yoke::hough
