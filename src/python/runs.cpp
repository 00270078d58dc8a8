#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>

#include "app/workloads.hpp"
#include "bindings.hpp"
#include "run/job.hpp"
#include "yoke/core/detail/stopwatch.hpp"
#include "yoke/run/driver.hpp"

namespace yoke::python {
namespace {

using OnProgress = std::function<void(double, double, std::string const&, std::string const&)>;

// It reports a step only if `interval` seconds have passed since the last report.
void execute(StopToken const& stop, io::Deck const& deck, io::Path const& folder, bool resume,
             bool force, OnProgress const& on_progress, double interval,
             nb::callable const& on_message) {
  run::Monitor monitor = {stop};
  Stopwatch since;
  monitor.on_progress = [&](run::Progress const& now) {
    if (since.seconds() < interval) return;
    since = {};
    on_progress(now.fraction, now.work, now.unit, now.remark);
  };
  monitor.on_message = [&](std::string const& lines) {
    nb::gil_scoped_acquire const held;
    on_message(text_of(lines));
  };
  using run::Existing;
  with_kokkos(stop, [&] {
    run::execute(deck, app::workloads(), folder,
                 force    ? Existing::replace
                 : resume ? Existing::resume
                          : Existing::refuse,
                 {}, monitor);
  });
}

}  // namespace

void bind_runs(nb::module_& module) {
  module.def("run", execute);
  module.def("provenance",
             [](StopToken const& stop) { return with_kokkos(stop, run::provenance); });
}

}  // namespace yoke::python
