// The workloads' kernels, on arrays and without files.

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "bindings.hpp"
#include "io/raster.hpp"
#include "neural/sparse/requirements.hpp"
#include "run/job.hpp"
#include "transfer/memory_check.hpp"
#include "workloads/hough/detector.hpp"
#include "workloads/hough/space.hpp"
#include "workloads/solve/series.hpp"
#include "workloads/tasep/config.hpp"
#include "workloads/tasep/stationarity.hpp"

namespace yoke::python {
namespace {

using Floats = HostArray<float const>;
using Doubles = HostArray<double const>;
using Indices = HostArray<std::int64_t const>;

// Returns rows of (rho, theta, votes), and of (x, y, radius, votes, coverage).
auto detect(StopToken const& stop, io::Deck deck, HostArray<std::uint8_t const> const& bytes,
            int sample_bytes) {
  require(bytes.ndim() == 3 && bytes.size() > 0 && (sample_bytes == 1 || sample_bytes == 2) &&
              bytes.shape(2) % sample_bytes == 0 && bytes.shape(2) / sample_bytes <= 4,
          "an image has rows, columns, and 1 to 4 channels");
  hough::Config const config = hough::read_config(deck);
  hough::Detection const found = with_kokkos(stop, [&] {
    try {
      io::Raster raster(bytes.shape(1), bytes.shape(0),
                        static_cast<int>(bytes.shape(2)) / sample_bytes, sample_bytes);
      double const cells = accumulator_cells(config, {raster.width, raster.height});
      require(cells <= hough::Space::max_cells,
              "that needs over 2^30 accumulator cells: raise rho, or lower angles");
      transfer::require_device_bytes(12 * cells + 30.0 * static_cast<double>(raster.pixels()),
                                     "this image");
      raster.white = sample_bytes == 1 ? 255 : 65535;
      raster.data = vector_of(bytes);
      hough::DetectorTime unused;
      return make_detector(config)->detect(
          picture_of(config, [&](io::Tone tone) { return displayed(raster, tone); }), unused);
    } catch (io::BadImage const& flaw) {
      throw InputError("the image " + flaw.complaint);
    }
  });
  std::vector<double> lines;
  std::vector<double> circles;
  for (auto const& [rho, theta, votes] : found.lines)
    lines.insert(lines.end(), {rho, theta, 1.0 * votes});
  for (auto const& [x, y, radius, votes, coverage] : found.circles)
    circles.insert(circles.end(), {1.0 * x, 1.0 * y, 1.0 * radius, 1.0 * votes, coverage});
  return std::tuple(array_of(std::move(lines)), array_of(std::move(circles)), deck.warnings());
}

bool all_within(std::vector<double> const& values, double largest) {
  return std::all_of(values.begin(), values.end(),
                     [&](double value) { return std::abs(value) <= largest; });
}

// A square matrix by its entries, whose indices nobody has checked.
struct Entries {
  [[nodiscard]] io::SparseMatrix compressed(double largest) const {
    require(size >= 1 && size <= io::SparseMatrix::max_rows, "the matrix must have 1 to 1e9 rows");
    require(rows.size() == values.size() && columns.size() == values.size(),
            "the matrix's indices do not match its values");
    transfer::require_host_bytes(
        60.0 * static_cast<double>(values.size()) + 32.0 * static_cast<double>(size),
        "this matrix");
    std::vector<io::MatrixEntry> entries(values.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      std::int64_t const row = rows.data()[i];
      std::int64_t const column = columns.data()[i];
      require(row >= 0 && row < size && column >= 0 && column < size,
              "the matrix has an index outside its shape");
      entries[i] = {static_cast<int>(row), static_cast<int>(column), values.data()[i]};
    }
    io::SparseMatrix matrix = io::compress(static_cast<int>(size), entries);
    if (!all_within(matrix.values, largest))
      throw InputError(fmt::format("the matrix must be finite, and within {:g} of 0", largest));
    return matrix;
  }

  std::int64_t size;
  Indices rows, columns;
  Doubles values;
};

// Returns x, the iterations, the true residual, the method, and why it failed, if it did.
auto solve_system(StopToken const& stop, io::Deck deck, Entries const& entries, Doubles const& rhs,
                  Doubles const& start) {
  auto [x, iterations, residual, method, failure] = with_kokkos(stop, [&] {
    solve::System given = {0, entries.compressed(solve::System::max_value), vector_of(rhs), 1,
                           vector_of(start)};
    require(!given.rhs.empty() && given.rhs.size() % entries.size == 0 &&
                all_within(given.rhs, solve::System::max_value),
            "b needs a finite value for each row, within 1e70 of 0");
    require(
        given.start.size() % entries.size == 0 && all_within(given.start, solve::System::max_value),
        "start needs a finite value for each row, within 1e70 of 0");
    solve::Config const config = read_config(deck, std::move(given));
    transfer::require_device_bytes(device_bytes(*config.system, config.settings), "this system");
    solve::Series series(config);
    for (; !series.done(); series.advance()) throw_if_stopped();
    series.solver().flush();
    solve::Outcome const all = combined(series.outcomes());
    return std::tuple(series.solutions(), all.iterations, all.residual,
                      std::string(name_of(series.solver().method())), series.failure());
  });
  return std::tuple(array_of(std::move(x)), iterations, residual, method, failure);
}

std::unique_ptr<neural::SparseNetwork> make_network(StopToken const& stop, io::Deck deck,
                                                    Entries const& entries, Floats const& bias,
                                                    HostArray<int const> const& inputs,
                                                    HostArray<int const> const& outputs) {
  neural::SparseSettings settings;
  declare(deck, settings);
  deck.refuse_unknown_keys();
  settings.bias = vector_of(bias);
  settings.inputs = vector_of(inputs);
  settings.outputs = vector_of(outputs);
  settings.shared_feed = false;
  return with_kokkos(stop, [&] {
    auto [starts, columns, values] = entries.compressed(FLT_MAX);
    transfer::require_device_bytes(network_bytes(static_cast<double>(entries.size),
                                                 static_cast<double>(values.size()), settings),
                                   "this network");
    return neural::make_network(
        neural::Wiring{std::move(starts), std::move(columns), {values.begin(), values.end()}},
        settings);
  });
}

// Returns rows of (current, its error, density, its error, current variance, stationary), the
// profiles of density, its error, current and its error, the watch's times, bonds and hops, the
// warm-up, the measured time, and any warnings.
auto simulate_tasep(StopToken const& stop, io::Deck deck, Floats const& rates,
                    HostArray<std::uint8_t const> const& start) {
  tasep::Config config;
  tasep::Measurement measured = with_kokkos(stop, [&] {
    auto const read = [&](io::Deck& keys, std::uint64_t seed) {
      io::Deck copy = keys;
      config = tasep::read_config(copy, seed, {vector_of(rates), vector_of(start)});
      require(config.genes.empty(), "tasep() takes no sequence: give the deck to yoke.run()");
      config.warnings.insert(config.warnings.end(), copy.warnings().begin(), copy.warnings().end());
      return tasep::plan(keys, seed);
    };
    run::Job(std::move(deck), {{"tasep", read}}).require_runnable();
    return simulate(config.model, config.tiling);
  });
  std::vector<double> points;
  for (tasep::Point const& point : measured.points) {
    points.insert(points.end(),
                  {point.current.mean, point.current.error, point.density.mean, point.density.error,
                   point.current_variance, point.stationary() ? 1.0 : 0.0});
  }
  auto warnings = stationarity_warnings(config.model, measured);
  warnings.insert(warnings.end(), config.warnings.begin(), config.warnings.end());
  return std::tuple(
      array_of(std::move(points)), array_of(std::move(measured.profile)),
      array_of(std::move(measured.profile_error)), array_of(std::move(measured.currents)),
      array_of(std::move(measured.current_errors)), array_of(std::move(measured.watch_times)),
      config.model.watch, array_of(std::move(measured.watch_hops)), config.model.warmup,
      config.model.time, warnings);
}

}  // namespace

void bind_kernels(nb::module_& module) {
  using neural::SparseNetwork;
  nb::class_<Entries>(module, "Entries").def(nb::init<std::int64_t, Indices, Indices, Doubles>());
  module.def("hough", detect);
  module.def("solve", solve_system);
  module.def("tasep", simulate_tasep);
  module.def("require_memory", transfer::require_host_bytes);
  nb::class_<SparseNetwork>(module, "Network")
      .def_static("make", make_network)
      .def_prop_ro("connections",
                   [](SparseNetwork const& network) { return network.facts().connections; })
      .def("values",
           [](SparseNetwork const& network, StopToken const& stop) {
             return array_of(with_kokkos(stop, [&] { return network.values(); }));
           })
      .def("set_values",
           [](SparseNetwork& network, StopToken const& stop, Floats const& values) {
             with_kokkos(stop, [&] { network.set_values(vector_of(values)); });
           })
      .def("advance",
           [](SparseNetwork& network, StopToken const& stop, int steps, Floats const& feed) {
             return array_of(with_kokkos(
                 stop, [&] { return network.advance(steps, vector_of(feed)).outputs; }));
           });
}

}  // namespace yoke::python
