// MAP-Elites (Mouret and Clune, 2015).
#include <algorithm>

#include "elites.hpp"

namespace yoke::search {
namespace {

void choose_parents(Exec const& exec, Elites const& elites, DeviceMatrix<int> const& parents,
                    int initial_count, std::uint64_t seed, int generation) {
  Kokkos::parallel_for(
      "yoke::search::choose_elites", Range(exec, 0, parents.extent_int(0)),
      KOKKOS_LAMBDA(Index child) {
        RandomSequence random(
            identity(seed, Purpose::selection, generation, static_cast<int>(child)));
        for (int i = 0; i < 2; ++i) parents(child, i) = elites.draw(random, initial_count);
      });
}

// A child is an elite plus noise and a step along the line to a second elite (Vassiliades and
// Mouret 2018). The first `copies` rows are the best elites unchanged; the last row is the best.
void breed(Exec const& exec, Elites const& elites, DeviceMatrix<int const> const& parents,
           DeviceVector<float const> const& spread, DeviceMatrix<float> const& children, int copies,
           ArchiveSettings const& settings, std::uint64_t seed, int generation) {
  int const population = parents.extent_int(0);
  for_tiles(
      "yoke::search::breed", exec, population + 1, children.extent_int(1) / 4,
      KOKKOS_LAMBDA(int child, int first, int end) {
        float* const genome = &children(child, 0);
        if (child < copies || child == population) {
          float const* const elite = &elites.genomes(elites.order(child % population), 0);
          for (int gene = 4 * first; gene < 4 * end; ++gene) genome[gene] = elite[gene];
          return;
        }
        RandomId const id = identity(seed, Purpose::mutation, generation, child);
        float const along = settings.line_sigma *
                            normals(identity(seed, Purpose::mating_line, generation, child), 0)[0];
        float const* const mother = &elites.genomes(parents(child, 0), 0);
        float const* const father = &elites.genomes(parents(child, 1), 0);
        float const* const width = spread.data();
        YOKE_INDEPENDENT
        for (int four = first; four < end; ++four) {
          auto const noise = normals(id, four);
          for (int i = 0; i < 4; ++i) {
            int const gene = 4 * four + i;
            float const between =
                fmaf(width[gene] == 0 ? 0 : along, father[gene] - mother[gene], mother[gene]);
            genome[gene] = fmaf(settings.sigma * width[gene], noise[i], between);
          }
        }
      });
}

class MapElites final : public Archive {
 public:
  MapElites(Exec const& exec, Problem const& problem, ArchiveSettings const& settings)
      : exec_(exec),
        seed_(problem.seed),
        settings_(settings),
        initial_count_(std::clamp<int>(problem.initial_population.size(), 1, settings.cells)),
        spread_(padded(exec, "yoke::search::step_spread", problem.step_spread)),
        elites_(
            exec, settings.cells,
            DeviceMatrix<float>(labelled(exec, "yoke::search::elites"), settings.cells,
                                spread_.size()),
            DeviceVector<double>(labelled(exec, "yoke::search::elite_fitness"), settings.cells)),
        genomes_(labelled(exec, "yoke::search::genomes"), problem.population + 1, spread_.size()),
        cells_(labelled(exec, "yoke::search::cells"), problem.population),
        order_(labelled(exec, "yoke::search::order"), problem.population),
        parents_(labelled(exec, "yoke::search::parents"), problem.population, 2) {
    fill_with_ancestor(exec, elites_.genomes, problem);
    sample(0);
  }

  [[nodiscard]] DeviceMatrix<float const> ask() const override { return genomes_; }
  [[nodiscard]] int candidate() const override { return order_.extent_int(0); }
  [[nodiscard]] int group(int /*individual*/) const override { return 0; }
  [[nodiscard]] DeviceVector<int> cells() const override { return cells_; }

  void update(DeviceVector<double const> const& fitness, int generation) override {
    if (generation - 1 <= settings_.warm_up) Kokkos::deep_copy(exec_, elites_.fitness, vacant);
    rank(exec_, fitness, order_);
    admit(exec_, elites_, genomes_, fitness, order_, cells_);
    sample(generation);
  }

  [[nodiscard]] DeviceMatrix<float> state() const override { return elites_.genomes; }
  [[nodiscard]] DeviceVector<double> scalars() const override { return elites_.fitness; }

  void sample(int generation) override {
    rank(exec_, elites_.fitness, elites_.order);
    choose_parents(exec_, elites_, parents_, initial_count_, seed_, generation);
    breed(exec_, elites_, parents_, spread_, genomes_, generation == 0 ? initial_count_ : 0,
          settings_, seed_, generation);
  }

 private:
  Exec exec_;
  std::uint64_t seed_;
  ArchiveSettings settings_;
  int initial_count_;
  DeviceVector<float> spread_;
  Elites elites_;
  DeviceMatrix<float> genomes_;
  DeviceVector<int> cells_;
  DeviceVector<int> order_;
  DeviceMatrix<int> parents_;
};

}  // namespace

std::unique_ptr<Archive> make_archive(Exec const& exec, Problem const& problem,
                                      ArchiveSettings const& settings) {
  if (problem.population < 1 || settings.cells < 1)
    throw std::invalid_argument("an archive needs an individual and a cell");
  return std::make_unique<MapElites>(exec, problem, settings);
}

}  // namespace yoke::search
