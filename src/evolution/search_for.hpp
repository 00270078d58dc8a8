#pragma once

#include "yoke/evolution/config.hpp"
#include "yoke/search/search.hpp"

namespace yoke::evolution {

// Makes the search that the config names, with its settings.
inline std::unique_ptr<search::Search> search_for(Exec const& exec, Config const& config,
                                                  search::Problem const& problem,
                                                  search::Shards const& shards = {}) {
  switch (config.algorithm) {
    case Algorithm::es:
      return search::make_es(exec, problem, config.es);
    case Algorithm::pgpe:
      return search::make_pgpe(exec, problem, config.pgpe, shards);
    case Algorithm::ga:
      return search::make_ga(exec, problem, config.ga);
    case Algorithm::cma:
      return search::make_cma(exec, problem, config.cma);
    case Algorithm::full_cma:
      return search::make_full_cma(exec, problem, config.cma);
    case Algorithm::map_elites:
      return search::make_archive(exec, problem, config.archive);
    default:
      return search::make_cma_mae(exec, problem, config.archive, config.cma_mae);
  }
}

}  // namespace yoke::evolution
