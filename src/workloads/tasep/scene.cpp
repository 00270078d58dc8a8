#include <algorithm>
#include <numeric>

#include "measure.hpp"
#include "results.hpp"
#include "watch.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::tasep {
namespace {

char const* const script =
#include "scene.js.inc"
    ;

constexpr int longest_exact_profile = 1'000'000;  // It takes 16 bytes a site.

// Rounding keeps the HTML report small.
double rounded(double value) { return std::round(value * 1e6) / 1e6; }

// Averages the `sites` values from `first` into `bins` nearly equal bins.
template <class T>
std::vector<double> binned(T const* first, std::int64_t sites, int bins) {
  std::vector<double> means(bins);
  for (int bin = 0; bin < bins; ++bin) {
    T const* const begin = first + sites * bin / bins;
    T const* const end = first + sites * (bin + 1) / bins;
    means[bin] = rounded(std::accumulate(begin, end, 0.0) / static_cast<double>(end - begin));
  }
  return means;
}

// Returns the whole profile and, for a long lattice, each end, whose boundary layer would
// otherwise fill less than a bin.
run::Json profiles(Model const& model, Measurement const& measured, int point, int most_bins) {
  bool const known = model.plain() && model.sites <= longest_exact_profile &&
                     std::min(model.alpha(point), model.beta(point)) > 1e-30;
  auto const exact =
      known ? exact_solution(model.sites, model.alpha(point), model.beta(point)) : Solution{};
  run::Json views = run::Json::array();
  auto const add = [&](char const* title, int first, int sites) {
    int const bins = std::min(sites, most_bins);
    std::size_t const start = std::size_t{1} * point * model.sites + first;
    run::Json view = {{"title", title}, {"first", first}, {"sites", sites}};
    view["measured"] = binned(&measured.profile[start], sites, bins);
    view["error"] = binned(&measured.profile_error[start], sites, bins);
    if (known) view["exact"] = binned(&exact.profile[first], sites, bins);
    if (model.langmuir()) view["current"] = binned(&measured.currents[start], sites, bins);
    views.push_back(view);
  };
  add("The whole lattice", 0, model.sites);
  constexpr int end_sites = 200;
  if (model.points() == 1 && !model.ring && model.sites > 10 * end_sites) {
    add("Near the entry", 0, end_sites);
    add("Near the exit", model.sites - end_sites, end_sites);
  }
  return views;
}

run::Json scene(Model const& model, Record const& record, Measurement const& measured) {
  constexpr int most_values = 100'000;
  int const most_bins = std::clamp(most_values / model.points(), 40, 900);
  run::Json all_profiles = run::Json::array();
  for (int point = 0; point < std::min(model.points(), most_values / most_bins); ++point) {
    all_profiles.push_back(profiles(model, measured, point, most_bins));
  }
  std::vector<int> picture;
  for (float const density : space_time(record))
    picture.push_back(static_cast<int>(std::lround(1000 * density)));
  return {{"sites", model.sites},
          {"plain", model.plain()},
          {"ring", model.ring},
          {"watched", watched_curves(model, measured)},
          {"alphas", model.alphas},
          {"betas", model.betas},
          {"profiles", all_profiles},
          {"times", record.timeline.times},
          {"bin_sites", 1 << record.layout.probe_shift},
          {"per_mille", picture}};
}

}  // namespace

void add_scene(run::Findings& findings, Model const& model, Record const& record,
               std::shared_ptr<Measurement const> const& measured) {
  findings.script = script;
  findings.scene = [=] { return scene(model, record, *measured); };
}

}  // namespace yoke::tasep
