#include "bindings.hpp"
#include "evolution/host_arrays.hpp"
#include "workloads/evolve/scorer.hpp"

namespace yoke::python {
namespace {

using evolution::ArraySearch;
using evolve::Scorer;
using Floats = HostArray<float const>;

std::unique_ptr<ArraySearch> make_search(StopToken const& stop, io::Deck deck, std::uint64_t seed,
                                         int genes, int cells, Floats const& start,
                                         Floats const& step_spread) {
  evolution::Config config;
  config.seed = seed;
  config.archive.warm_up = 0;
  config.descriptors = {{"cell"}};  // The caller finds the cells.
  declare(deck, config);
  deck.refuse_unknown_keys();
  if (!deck.warnings().empty()) throw InputError(deck.warnings()[0]);
  require(has_archive(config) ? cells >= 1 && cells <= 1'000'000 : cells == 0,
          "map_elites and cma_mae need cells, from 1 to a million, and no other search takes any");
  config.archive.cells = std::max(cells, 1);
  evolution::SearchStart given = {{}, vector_of(step_spread)};
  require(genes > 0 && start.size() % genes == 0,
          "a search needs 1 or more genes, and a start of whole genomes");
  for (float const* row = start.data(); row != start.data() + start.size(); row += genes)
    given.genomes.emplace_back(row, row + genes);
  return with_kokkos(stop, [&] { return make_array_search(config, genes, given); });
}

// A gene of the body starts at 0, and moves as a weight does.
auto spreads_of(Scorer const& scorer) {
  evolve::Setup const& setup = scorer.setup();
  auto initial = neural::initial_spread(setup.shape(), setup.config.initial_scale);
  auto step = neural::step_spread(setup.shape());
  initial.resize(setup.genes(), 0);
  step.resize(setup.genes(), 1);
  return std::tuple(array_of(std::move(initial)), array_of(std::move(step)));
}

}  // namespace

void bind_searches(nb::module_& module) {
  nb::class_<ArraySearch>(module, "Search")
      .def_static("make", make_search)
      .def("ask",
           [](ArraySearch const& search, StopToken const& stop) {
             return array_of(with_kokkos(stop, [&] { return search.ask(); }));
           })
      .def("tell",
           [](ArraySearch& search, StopToken const& stop, HostArray<double const> const& fitness,
              HostArray<int const> const& cells) {
             with_kokkos(stop, [&] { search.tell(vector_of(fitness), vector_of(cells)); });
           })
      .def("candidate",
           [](ArraySearch const& search, StopToken const& stop) {
             return array_of(with_kokkos(stop, [&] { return search.candidate(); }));
           })
      .def("state",
           [](ArraySearch const& search, StopToken const& stop) {
             auto state = with_kokkos(stop, [&] { return search.state(); });
             return std::tuple(array_of(std::move(state.rows)), array_of(std::move(state.scalars)),
                               state.generation);
           })
      .def("restore", [](ArraySearch& search, StopToken const& stop, Floats const& rows,
                         HostArray<double const> const& scalars, int generation) {
        with_kokkos(stop, [&] {
          search.restore({vector_of(rows), vector_of(scalars), generation});
        });
      });

  nb::class_<Scorer>(module, "Scorer")
      .def_static("make",
                  [](StopToken const& stop, io::Deck const& deck) {
                    return with_kokkos(stop, [&] { return std::make_unique<Scorer>(deck); });
                  })
      .def("spreads", spreads_of)
      .def("score",
           [](Scorer& scorer, StopToken const& stop, Floats const& genomes,
              std::uint32_t generation, bool learns) {
             return array_of(with_kokkos(
                 stop, [&] { return scorer.score(vector_of(genomes), generation, learns); }));
           })
      .def("policy",
           [](Scorer const& scorer, StopToken const& stop, Floats const& genome) {
             return with_kokkos(stop, [&] { return scorer.policy(vector_of(genome)); });
           })
      .def("test", [](Scorer const& scorer, StopToken const& stop, Floats const& genome) {
        return array_of(with_kokkos(stop, [&] { return scorer.test(vector_of(genome)); }));
      });
}

}  // namespace yoke::python
