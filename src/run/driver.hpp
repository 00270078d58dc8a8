#pragma once

#include "deadline.hpp"
#include "job.hpp"

// The parts of execute(), for a caller that makes many runs.
namespace yoke::run {

// Calls `work` with a deadline for the walltime. If that comes before any step, it throws a plain
// error in place of Interrupted, so that a script does not resubmit the job for ever.
void within_walltime(Allocation const& allocation, std::function<void(Deadline&)> const& work);

void execute(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing, Ranks const& all, Deadline& deadline, Monitor const& monitor);

// Returns the job that a run on one rank would have, and starts nothing. Throws InputError if its
// deck is bad, or differs from that of the run which it is to resume.
Job rehearse(io::Deck const& deck, WorkloadTypes const& types, io::Path const& folder,
             Existing existing);

}  // namespace yoke::run
