#pragma once

#include "config.hpp"

// What the training episodes' observations are used for. Broken episodes have no sums, because
// their last observations may be wild and would spoil the statistics for good.
namespace yoke::evolution {

// Adds the episodes' sums in their order, and renews the mean and the scale.
void add_observations(ObservationStats& stats, Outcome const* episodes, int count,
                      double variance_floor);

// Returns each individual's cell in the archive, or -1 if an episode of its has no sums. The last
// descriptor's index runs fastest.
std::vector<int> archive_cells(Config const& config, TaskSpec const& task, Outcome const* episodes);

}  // namespace yoke::evolution
