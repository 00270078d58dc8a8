// CMA-MAE (Fontaine and Nikolaidis, 2023), with the diagonal emitters of Tjanaka and others (2023).
// An emitter climbs an individual's lead over its cell's threshold. Thresholds rise where it stays,
// and so it moves on.
#include <algorithm>

#include "cma.hpp"
#include "elites.hpp"

namespace yoke::search {
namespace {

using namespace cma;

// Makes the archive vacant, with every threshold at the generation's lowest finite fitness.
void clear(Exec const& exec, Elites const& elites, DeviceVector<double const> const& fitness,
           DeviceVector<int const> const& order, DeviceVector<double> const& thresholds) {
  Kokkos::parallel_for(
      "yoke::search::clear_archive", Range(exec, 0, thresholds.extent_int(0)),
      KOKKOS_LAMBDA(Index cell) {
        int place = order.extent_int(0) - 1;
        while (place >= 0 && !std::isfinite(fitness(order(place)))) --place;
        thresholds(cell) = place < 0 ? 0 : fitness(order(place));
        elites.fitness(cell) = vacant;
      });
}

void find_leads(Exec const& exec, DeviceVector<double const> const& fitness,
                DeviceVector<int const> const& cells, DeviceVector<double const> const& thresholds,
                DeviceVector<double> const& leads) {
  Kokkos::parallel_for(
      "yoke::search::find_leads", Range(exec, 0, leads.extent_int(0)), KOKKOS_LAMBDA(Index i) {
        leads(i) = cells(i) < 0 ? NAN : fitness(i) - thresholds(cells(i));
      });
}

void raise_thresholds(Exec const& exec, Elites const& elites, DeviceVector<int const> const& order,
                      DeviceVector<double const> const& leads, double rate,
                      DeviceVector<double> const& thresholds) {
  Kokkos::parallel_for(
      "yoke::search::raise_thresholds", Range(exec, 0, thresholds.extent_int(0)),
      KOKKOS_LAMBDA(Index cell) {
        int const place = elites.best_place(cell);
        if (place < order.extent_int(0) && leads(order(place)) > 0)
          thresholds(cell) += rate * leads(order(place));
      });
}

// Starts an emitter again from a random elite, if it has converged or none of its individuals led.
void restart_if_spent(Exec const& exec, Distribution const& emitter,
                      DeviceVector<double const> const& leads, Elites const& elites, float sigma,
                      RandomId const& id) {
  constexpr double converged = 1e-3;  // Of the first step size.
  Kokkos::parallel_for(
      "yoke::search::restart_emitter", Teams(exec, 1, team_threads(256)),
      KOKKOS_LAMBDA(Team const& team) {
        bool has_led = false;
        for (int i = 0; i < leads.extent_int(0); ++i) has_led = has_led || leads(i) > 0;
        if (has_led && emitter.scalars(sigma_at) > converged * sigma) return;
        team.team_barrier();
        RandomSequence random(id);
        int const cell = elites.draw(random, 1);
        for (int gene = team.team_rank(); gene < emitter.spread.extent_int(0);
             gene += team.team_size()) {
          emitter.state(mean_row, gene) = elites.genomes(cell, gene);
          emitter.state(variance_row, gene) = 1;
          emitter.state(step_path_row, gene) = emitter.state(shape_path_row, gene) = 0;
        }
        for (int i = team.team_rank(); i < scalar_count; i += team.team_size())
          emitter.scalars(i) = i == sigma_at ? sigma : 1;
      });
}

// The first `copies` rows become the best elites, and the last row the very best.
void copy_elites(Exec const& exec, Elites const& elites, int copies,
                 DeviceMatrix<float> const& genomes) {
  for_tiles(
      "yoke::search::copy_elites", exec, copies + 1, genomes.extent_int(1),
      KOKKOS_LAMBDA(int row, int first, int end) {
        int const to = row < copies ? row : genomes.extent_int(0) - 1;
        int const cell = elites.order(row < copies ? row : 0);
        for (int gene = first; gene < end; ++gene) genomes(to, gene) = elites.genomes(cell, gene);
      });
}

// The state has the elites and then each emitter's rows. The scalars have the elites' fitness,
// their thresholds, and then each emitter's.
class CmaMae final : public Archive {
 public:
  CmaMae(Exec const& exec, Problem const& problem, ArchiveSettings const& archive,
         CmaMaeSettings const& settings)
      : exec_(exec),
        seed_(problem.seed),
        archive_(archive),
        settings_(settings),
        batch_(problem.population / settings.emitters),
        initial_count_(std::min<int>(problem.initial_population.size(),
                                     std::min(archive.cells, problem.population))),
        spread_(padded(exec, "yoke::search::step_spread", problem.step_spread)),
        state_(labelled(exec, "yoke::search::elites"),
               archive.cells + settings.emitters * state_rows, spread_.size()),
        scalars_(labelled(exec, "yoke::search::scalars"),
                 2 * archive.cells + settings.emitters * scalar_count),
        elites_(exec, archive.cells, state_, scalars_),
        thresholds_(Kokkos::subview(scalars_, std::pair(archive.cells, 2 * archive.cells))),
        genomes_(labelled(exec, "yoke::search::genomes"), problem.population + 1, spread_.size()),
        cells_(labelled(exec, "yoke::search::cells"), problem.population),
        order_(labelled(exec, "yoke::search::order"), problem.population),
        leads_(labelled(exec, "yoke::search::leads"), problem.population) {
    fill_with_ancestor(exec, elites_.genomes, problem);
    for (int i = 0; i < settings.emitters; ++i) {
      Kokkos::deep_copy(exec, row(distribution(i).state, mean_row),
                        row(elites_.genomes, i % archive.cells));
      start(exec, distribution(i), settings.sigma);
      emitters_.emplace_back(exec, offshoot(seed_, i), batch_, free_genes(problem),
                             distribution(i));
    }
    sample(0);
  }

  [[nodiscard]] DeviceMatrix<float const> ask() const override { return genomes_; }
  [[nodiscard]] int candidate() const override { return order_.extent_int(0); }
  [[nodiscard]] int group(int /*individual*/) const override { return 0; }
  [[nodiscard]] DeviceVector<int> cells() const override { return cells_; }
  [[nodiscard]] DeviceMatrix<float> state() const override { return state_; }
  [[nodiscard]] DeviceVector<double> scalars() const override { return scalars_; }

  void update(DeviceVector<double const> const& fitness, int generation) override {
    rank(exec_, fitness, order_);
    if (generation - 1 <= archive_.warm_up) clear(exec_, elites_, fitness, order_, thresholds_);
    find_leads(exec_, fitness, cells_, thresholds_, leads_);
    admit(exec_, elites_, genomes_, fitness, order_, cells_);
    raise_thresholds(exec_, elites_, order_, leads_, settings_.learning_rate, thresholds_);
    rank(exec_, elites_.fitness, elites_.order);
    // The first generation of a warm start is not the emitters' own.
    for (int i = 0; i < settings_.emitters && (generation > 1 || initial_count_ == 0); ++i) {
      auto const leads = Kokkos::subview(leads_, std::pair(i * batch_, (i + 1) * batch_));
      emitters_[i].update(leads, generation - 1);
      restart_if_spent(exec_, distribution(i), leads, elites_, settings_.sigma,
                       identity(seed_, Purpose::selection, generation, i));
    }
    emit(generation);
  }

  void sample(int generation) override {
    rank(exec_, elites_.fitness, elites_.order);
    emit(generation);
  }

 private:
  [[nodiscard]] Distribution distribution(int emitter) const {
    int const first = 2 * archive_.cells + emitter * scalar_count;
    return {rows_of(state_, archive_.cells + emitter * state_rows, state_rows),
            Kokkos::subview(scalars_, std::pair(first, first + scalar_count)), spread_};
  }

  void emit(int generation) const {
    for (int i = 0; i < settings_.emitters; ++i)
      emitters_[i].sample(rows_of(genomes_, i * batch_, batch_), generation);
    copy_elites(exec_, elites_, generation == 0 ? initial_count_ : 0, genomes_);
  }

  Exec exec_;
  std::uint64_t seed_;
  ArchiveSettings archive_;
  CmaMaeSettings settings_;
  int batch_, initial_count_;
  DeviceVector<float> spread_;
  DeviceMatrix<float> state_;
  DeviceVector<double> scalars_;
  Elites elites_;
  DeviceVector<double> thresholds_;
  std::vector<Diagonal> emitters_;
  DeviceMatrix<float> genomes_;
  DeviceVector<int> cells_, order_;
  DeviceVector<double> leads_;
};

}  // namespace

std::unique_ptr<Archive> make_cma_mae(Exec const& exec, Problem const& problem,
                                      ArchiveSettings const& archive,
                                      CmaMaeSettings const& settings) {
  if (archive.cells < 1 || !(settings.sigma > 0) || settings.emitters < 1 ||
      problem.population % settings.emitters != 0 || problem.population < 2 * settings.emitters) {
    throw std::invalid_argument(
        "CMA-MAE needs a cell, a sigma over 0, and two or more individuals for each emitter alike");
  }
  return std::make_unique<CmaMae>(exec, problem, archive, settings);
}

}  // namespace yoke::search
