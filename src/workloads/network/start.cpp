#include "config.hpp"
#include "yoke/run/columns.hpp"

namespace yoke::network {
namespace {

std::vector<float> start_values(Config const& config, run::Share members) {
  std::int64_t const neurons = config.names.count();
  if (config.start.size() > 1)
    return run::columns_of(config.start.data(), neurons, config.settings.batch, members);
  auto const batch = static_cast<int>(members.size());
  std::vector<float> values(neurons * batch, config.start.empty() ? 0 : config.start[0]);
  if (!config.start.empty()) return values;
#pragma omp parallel for
  for (std::int64_t first = 0; first < neurons; first += 4) {
    for (int member = 0; member < batch; ++member) {
      RandomId const id{config.seed, Purpose::network_start, 0,
                        static_cast<std::uint32_t>(members.first + member)};
      auto const words = random_words(id, static_cast<std::uint32_t>(first / 4));
      for (int i = 0; i < 4 && first + i < neurons; ++i) {
        values[(first + i) * batch + member] = 2 * unit_interval(words[i]) - 1;
      }
    }
  }
  return values;
}

}  // namespace

std::unique_ptr<neural::SparseNetwork> start_network(Config const& config,
                                                     neural::SparseSettings const& settings,
                                                     run::Share members) {
  auto network = config.wiring ? neural::make_network(*config.wiring, settings)
                               : neural::make_network(config.generated, settings);
  network->set_values(start_values(config, members));
  return network;
}

}  // namespace yoke::network
