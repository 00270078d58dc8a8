#include "host_arrays.hpp"

#include <algorithm>

#include "search_for.hpp"
#include "transfer/memory_check.hpp"
#include "yoke/transfer/stream.hpp"

namespace yoke::evolution {
namespace {

// Returns the rows with another width, cut off or padded with zeros.
std::vector<float> with_width(std::vector<float> const& rows, std::size_t width,
                              std::size_t wanted) {
  std::vector<float> result(rows.size() / width * wanted);
  for (std::size_t row = 0; row < rows.size() / width; ++row)
    std::copy_n(&rows[row * width], std::min(width, wanted), &result[row * wanted]);
  return result;
}

class DeviceSearch final : public ArraySearch {
 public:
  DeviceSearch(Config const& config, search::Problem const& problem)
      : config_(config),
        genes_(problem.step_spread.size()),
        search_(search_for(exec_, config, problem)) {
    transfer::check_launches();
  }

  [[nodiscard]] std::vector<float> ask() const override {
    return rows_of(search_->ask(), 0, config_.population);
  }

  void tell(std::vector<double> const& fitness, std::vector<int> const& cells) override {
    auto const is_cell = [&](int cell) { return cell >= -1 && cell < config_.archive.cells; };
    if (cells.size() != (has_archive(config_) ? fitness.size() : 0) ||
        !std::all_of(cells.begin(), cells.end(), is_cell))
      throw std::invalid_argument(
          "an archive, and no other search, needs a cell of its own or -1 for each individual");
    to_device(exec_, fitness_, fitness);
    if (has_archive(config_))
      to_device(exec_, dynamic_cast<search::Archive&>(*search_).cells(), cells);
    search_->tell(fitness_);
    transfer::check_launches();
    ++generation_;
  }

  [[nodiscard]] std::vector<float> candidate() const override {
    return rows_of(search_->ask(), search_->candidate(), search_->candidate() + 1);
  }

  [[nodiscard]] State state() const override {
    return {rows_of(search_->state(), 0, search_->state().extent_int(0)),
            to_host(exec_, search_->scalars()), generation_};
  }

  void restore(State const& state) override {
    if (state.generation < 0) throw std::invalid_argument("a generation cannot be negative");
    to_device(exec_, search_->state(), with_width(state.rows, genes_, search_->state().extent(1)));
    to_device(exec_, search_->scalars(), state.scalars);
    search_->restore(generation_ = state.generation);
    transfer::check_launches();
  }

 private:
  [[nodiscard]] std::vector<float> rows_of(DeviceMatrix<float const> const& rows, int first,
                                           int end) const {
    return with_width(to_host(exec_, Kokkos::subview(rows, std::pair(first, end), Kokkos::ALL)),
                      rows.extent(1), genes_);
  }

  Exec exec_;
  Config config_;
  std::size_t genes_;
  std::unique_ptr<search::Search> search_;
  DeviceVector<double> fitness_{labelled(exec_, "yoke::evolution::fitness"),
                                static_cast<std::size_t>(config_.population)};
  int generation_ = 0;
};

}  // namespace

std::unique_ptr<ArraySearch> make_array_search(Config const& config, int genes,
                                               SearchStart const& start) {
  constexpr int most_genes = 100'000'000;
  auto const fits = [&](std::vector<float> const& values) {
    return static_cast<int>(values.size()) == genes;
  };
  if (genes < 1 || genes > most_genes)
    throw std::invalid_argument(fmt::format("a search takes 1 to {} genes", most_genes));
  if (!std::all_of(start.genomes.begin(), start.genomes.end(), fits) ||
      !(start.step_spread.empty() || fits(start.step_spread)))
    throw std::invalid_argument("a search's start needs a value for each gene");
  bool const is_full = config.algorithm == Algorithm::full_cma;
  double const covariance = is_full ? covariance_bytes(genes) : 0;
  if (is_full && genes > search::most_full_cma_genes) {
    throw std::invalid_argument(
        fmt::format("full_cma takes up to {} genes, and the covariance of {} would need {:.3g} GB",
                    search::most_full_cma_genes, genes, covariance / 1e9));
  }
  // The search's own rows, and the copies that pass through the host.
  double const rows = (is_full ? 6.0 : 3.0) * config.population + 3.0 * config.archive.cells +
                      8.0 * config.cma_mae.emitters;
  double const bytes = rows * search::padded_genes(genes) * sizeof(float) + covariance;
  transfer::require_device_bytes(bytes, "this search");
  transfer::require_host_bytes(2 * bytes, "this search");
  search::Problem problem = {
      config.seed, config.population, std::vector<float>(genes), start.step_spread,
      {},          start.genomes};
  problem.step_spread.resize(genes, 1);
  return std::make_unique<DeviceSearch>(config, problem);
}

std::vector<Outcome> evaluate_rows(Evaluator& evaluator, neural::Policy const& common,
                                   std::vector<float> const& genomes,
                                   std::vector<Trial> const& trials) {
  int const genes = common.shape.genes() + static_cast<int>(common.body.size());
  int const stride = search::padded_genes(genes);
  transfer::require_device_bytes(
      1.0 * sizeof(float) * static_cast<double>(genomes.size()) / genes * stride, "these genomes");
  auto const rows = copied(Exec(), "yoke::evolution::genomes", with_width(genomes, genes, stride));
  return evaluator.evaluate(
      {{common}, rows.data(), static_cast<int>(genomes.size() / genes), stride}, trials);
}

}  // namespace yoke::evolution
