#include "watch.hpp"

#include <fmt/format.h>

#include <cmath>

#include "io/row_writer.hpp"

namespace yoke::tasep {
namespace {

struct Spread {
  double mean = 0;
  double variance = 0;  // 0 for one replica.
};

Spread over_replicas(Model const& model, Measurement const& measured, std::size_t moment, int point,
                     std::size_t bond) {
  std::size_t const first = (moment * model.points() + point) * model.replicas;
  auto const hops = [&](int replica) {
    return static_cast<double>(measured.watch_hops[(first + replica) * model.watch.size() + bond]);
  };
  Spread spread;
  for (int replica = 0; replica < model.replicas; ++replica) spread.mean += hops(replica);
  spread.mean /= model.replicas;
  for (int replica = 0; replica < model.replicas; ++replica)
    spread.variance += (hops(replica) - spread.mean) * (hops(replica) - spread.mean);
  spread.variance /= std::max(model.replicas - 1, 1);
  return spread;
}

void write_table(Model const& model, Measurement const& measured, std::ostream& file) {
  bool const batch = model.points() > 1;
  file << (batch ? "time,replica,bond,hops,alpha,beta\n" : "time,replica,bond,hops\n");
  io::RowWriter rows(file);
  auto hops = measured.watch_hops.begin();
  for (double const time : measured.watch_times) {
    for (int point = 0; point < model.points(); ++point) {
      std::string const end =
          batch ? fmt::format(",{},{}\n", model.alpha(point), model.beta(point)) : "\n";
      for (int replica = 1; replica <= model.replicas; ++replica) {
        for (int const bond : model.watch)
          rows.add(FMT_COMPILE("{},{},{},{}{}"), time, replica, bond, *hops++, end);
      }
    }
  }
}

}  // namespace

void add_watched(Model const& model, std::shared_ptr<Measurement const> const& measured,
                 io::Hdf5Writer& arrays, Digest& digest, run::Findings& findings) {
  io::Axis const moments{"moment", measured->watch_times.size()};
  io::Axis const lattices{"lattice", std::size_t{1} * model.points() * model.replicas};
  io::Axis const bonds{"bond", model.watch.size()};
  arrays.write({"watch_hops", {moments, lattices, bonds}, "hops"}, measured->watch_hops);
  arrays.write({"watch_time", {moments}, "attempts per site"}, measured->watch_times);
  arrays.write({"watch_bond", {bonds}}, model.watch);
  digest.add(measured->watch_hops);
  findings.files["watch.csv"] = [model, measured](std::ostream& file) {
    write_table(model, *measured, file);
  };

  std::vector<double> means;
  std::vector<double> variances;
  for (int point = 0; point < model.points(); ++point) {
    for (std::size_t bond = 0; bond < bonds.size; ++bond) {
      auto const [mean, variance] = over_replicas(model, *measured, moments.size - 1, point, bond);
      means.push_back(mean);
      variances.push_back(variance);
    }
  }
  findings.results["watch_bond"] = model.watch;
  findings.results["watch_mean"] = means;
  if (model.replicas > 1) findings.results["watch_variance"] = variances;
  if (model.points() > 1) return;
  findings.headline += fmt::format(
      " By time {:g}, {:.6g} particles have crossed bond {}{}.", measured->watch_times.back(),
      means[0], model.watch[0],
      model.replicas > 1 ? fmt::format(" on average, with a variance of {:.4g}", variances[0])
                         : "");
}

run::Json watched_curves(Model const& model, Measurement const& measured) {
  constexpr std::size_t most_curves = 12;
  run::Json curves = run::Json::array();
  for (std::size_t bond = 0; bond < std::min(model.watch.size(), most_curves); ++bond) {
    run::Json curve = {{"bond", model.watch[bond]}};
    for (std::size_t moment = 0; moment < measured.watch_times.size(); ++moment) {
      auto const [mean, variance] = over_replicas(model, measured, moment, 0, bond);
      curve["mean"].push_back(mean);
      curve["deviation"].push_back(std::sqrt(variance));
    }
    curves.push_back(curve);
  }
  return curves;
}

}  // namespace yoke::tasep
