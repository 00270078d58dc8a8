#include <benchmark/benchmark.h>

#include "yoke/core/runtime.hpp"
#include "yoke/core/threads.hpp"
#include "yoke/physics/walker.hpp"
#include "yoke/run/provenance.hpp"

int main(int argc, char** argv) {
  yoke::restart_with_short_spins(argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  yoke::Runtime const runtime;
  benchmark::AddCustomContext("backend", yoke::backend_name());
  benchmark::AddCustomContext("threads", std::to_string(yoke::host_threads()));
  benchmark::AddCustomContext("box2d", yoke::physics::box2d_description());
  for (auto const& [name, value] : yoke::run::provenance())
    benchmark::AddCustomContext(name, value);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
