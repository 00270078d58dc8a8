#include <cmath>

#include "simulation.hpp"
#include "theory.hpp"
#include "transfer/device.hpp"

namespace yoke::tasep {

// A sweep's levels are tilted in time, and it has to pass the whole tilt level by level, however
// few hops each holds. Events cost more for each hop, but every tile can begin at once.
Method method_for(Model const& model) {
  if (model.ring || model.langmuir()) return Method::events;
  if (model.footprint > Model::max_event_footprint) return Method::sweep;
  bool const on_host = transfer::device_shares_host_memory();
  double const level_seconds = 1e-6;
  double const hop_seconds = (on_host ? 2e-8 : 3e-9) / transfer::multiprocessors();
  Bottleneck const bottleneck(model);
  double const time = model.warmup + model.time;
  double tilt = 0;
  double hops = 0;
  for (int point = 0; point < model.points(); ++point) {
    double const density = start_density(model, point);
    bool const even = model.start != Start::step && model.start != Start::given;
    tilt = std::max(tilt, even ? std::abs(1 - (model.footprint + 1) * density) : 0.5);
    // Half of the capacity is about the current, and a step on each site reads and writes it.
    hops += (bottleneck.capacity(point) / 2 * time + 2) * model.sites * model.replicas;
  }
  double const levels = tilt * model.sites + std::sqrt(model.sites);
  return hops * hop_seconds < levels * level_seconds ? Method::events : Method::sweep;
}

Method method_of(io::Hdf5Reader const& checkpoint) {
  return checkpoint.has_note("method") ? Method::events : Method::sweep;
}

}  // namespace yoke::tasep
