#include "workloads.hpp"

#include "yoke/workloads/evolve.hpp"
#include "yoke/workloads/hough.hpp"
#include "yoke/workloads/life.hpp"
#include "yoke/workloads/network.hpp"
#include "yoke/workloads/probe.hpp"
#include "yoke/workloads/solve.hpp"
#include "yoke/workloads/tasep.hpp"

namespace yoke::app {

run::WorkloadTypes workloads() {
  return {
      {"evolve", evolve::plan},   {"hough", hough::plan}, {"life", life::plan},
      {"network", network::plan}, {"probe", probe::plan}, {"solve", solve::plan},
      {"tasep", tasep::plan},
  };
}

}  // namespace yoke::app
