#include <benchmark/benchmark.h>

#include "app/process.hpp"
#include "core/runtime.hpp"
#include "core/threads.hpp"
#include "run/job.hpp"
#include "yoke/engines/box2d.hpp"

int main(int argc, char** argv) {
  yoke::app::restart_with_short_spins(argv);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  yoke::app::Runtime const runtime;
  benchmark::AddCustomContext("backend", yoke::backend_name());
  benchmark::AddCustomContext("threads", std::to_string(yoke::host_threads()));
  benchmark::AddCustomContext("box2d", yoke::engines::box2d_description());
  for (auto const& [name, value] : yoke::run::provenance())
    benchmark::AddCustomContext(name, value);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
