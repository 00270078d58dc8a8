#include <algorithm>

#include "measure.hpp"
#include "simulation.hpp"
#include "yoke/workloads/tasep_kernels.hpp"

namespace yoke::tasep {
namespace {

void require(bool met, char const* what) {
  if (!met) throw std::invalid_argument(std::string("a TASEP model needs ") + what);
}

void require_valid(Model const& model) {
  auto const sound = [](auto const& rates) {
    return std::all_of(rates.begin(), rates.end(),
                       [](double rate) { return rate >= 0 && rate <= Model::max_rate; });
  };
  require(model.sites >= 1 && model.sites <= Model::max_sites, "from 1 to max_sites sites");
  require(model.footprint >= 1 && model.footprint <= std::min(model.sites, Model::max_footprint),
          "a footprint from 1 to its sites and max_footprint");
  require(model.points() >= 1 && model.replicas >= 1, "an alpha, a beta and a replica");
  require(sound(model.alphas) && sound(model.betas) && (!model.rates || sound(*model.rates)),
          "rates from 0 to max_rate");
  require(!model.rates || static_cast<int>(model.rates->size()) == model.sites - 1,
          "a rate for each site but the last");
  require(model.start_density >= 0 && model.start_density * model.footprint <= 1,
          "a start density from 0 to 1 / footprint");
  require((model.warmup == 0 || model.warmup >= Model::least_time) &&
              model.time >= Model::least_time * std::max(model.warmup, 1.0) &&
              model.warmup + model.time <= Model::max_time,
          "times from least_time to max_time");
  require(model.blocks == 0 || (model.blocks >= 8 && model.blocks <= 128), "8 to 128 blocks, or 0");
}

}  // namespace

Measurement simulate(Model const& model, Tiling const& tiling) {
  require_valid(model);
  return measure(model, make_simulation(model, tiling)->run_out());
}

Measurement advance(Exec const& exec, DeviceMatrix<std::uint8_t> const& occupied,
                    Model const& model, Tiling const& tiling) {
  require_valid(model);
  require(static_cast<Index>(occupied.extent(0)) == Layout(model).lattices &&
              occupied.extent_int(1) == model.sites,
          "a row of the view for each lattice, and a column for each site");
  auto const given = to_host(exec, occupied);
  auto const start = [&](std::int64_t lattice, std::uint8_t* sites) {
    for (int site = 1, last = -model.footprint; site <= model.sites; ++site) {
      sites[site] = given[lattice * model.sites + site - 1] != 0 ? 1 : 0;
      if (sites[site] == 0) continue;
      require(site - last >= model.footprint, "particles at least a footprint apart");
      last = site;
    }
    return 0;
  };
  Record const record = make_simulation(model, tiling, {}, start)->run_out();
  to_device(exec, occupied, record.snapshot(record.timeline.blocks()));
  return measure(model, record, /*start_known=*/false);
}

}  // namespace yoke::tasep
