#include "config.hpp"
#include "measure.hpp"
#include "simulation.hpp"
#include "yoke/workloads/tasep_kernels.hpp"

namespace yoke::tasep {
namespace {

void require(bool met, char const* what) {
  if (!met) throw std::invalid_argument(std::string("a TASEP model needs ") + what);
}

}  // namespace

Measurement simulate(Model const& model, Tiling const& tiling) {
  check(model);
  return measure(model, make_simulation(model, tiling)->run_out());
}

Measurement advance(Exec const& exec, DeviceMatrix<std::uint8_t> const& occupied,
                    Model const& model, Tiling const& tiling) {
  check(model);
  require(static_cast<Index>(occupied.extent(0)) == Layout(model).lattices &&
              occupied.extent_int(1) == model.sites,
          "a row of the view for each lattice, and a column for each site");
  auto const given = to_host(exec, occupied);
  auto const start = [&](std::int64_t lattice, std::uint8_t* sites) {
    for (int site = 1; site <= model.sites; ++site)
      sites[site] = given[lattice * model.sites + site - 1] != 0 ? 1 : 0;
    require(!first_overlap(model, sites + 1), "particles at least a footprint apart");
    return 0;
  };
  Record const record = make_simulation(model, tiling, {}, start)->run_out();
  to_device(exec, occupied, record.snapshot(record.timeline.blocks()));
  return measure(model, record, /*start_known=*/false);
}

}  // namespace yoke::tasep
