#include "workloads.hpp"

#include "yoke/workloads/evolve.hpp"
#include "yoke/workloads/hough.hpp"
#include "yoke/workloads/life.hpp"
#include "yoke/workloads/network.hpp"
#include "yoke/workloads/probe.hpp"
#include "yoke/workloads/solve.hpp"
#include "yoke/workloads/tasep.hpp"

namespace yoke::app {

#ifdef YOKE_EVOLVE_ONLY
run::WorkloadTypes workloads() {
  run::WorkloadTypes types = {{"evolve", evolve::plan}};
  for (std::string const name : {"hough", "life", "network", "probe", "solve", "tasep"}) {
    types.push_back({name, [name](io::Deck& /*deck*/, std::uint64_t /*seed*/) -> run::Plan {
                       throw InputError("this build has only the workload evolve. Add " + name +
                                        " and the others with ./quickstart build");
                     }});
  }
  return types;
}
#else
run::WorkloadTypes workloads() {
  return {
      {"evolve", evolve::plan},   {"hough", hough::plan}, {"life", life::plan},
      {"network", network::plan}, {"probe", probe::plan}, {"solve", solve::plan},
      {"tasep", tasep::plan},
  };
}
#endif

}  // namespace yoke::app
