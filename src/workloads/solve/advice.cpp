#include "advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "yoke/io/text.hpp"

namespace yoke::solve {
namespace {

std::string again_with(std::string const& assignments) {
  return fmt::format("Run again with --force {}", assignments);
}

std::string past_rounding(double residual) {
  if (!(residual < 1e-3)) {
    return "Rounding in the largest rows hides the residual. Divide each row of A and b by its "
           "largest entry in A";
  }
  double const reachable = std::pow(10, std::ceil(std::log10(3 * residual)));
  return fmt::format("Float64 cannot take this system's residual much below {:.1e}. {}", residual,
                     again_with(fmt::format("--set solve.tolerance={:.0e}", reachable)));
}

// The keys that keep the run from what the defaults would try.
std::string back_to_defaults(Config const& config) {
  Settings const& used = config.settings;
  Settings const usual = suited_to(*config.system, used);
  std::string keys;
  if (used.method != usual.method || used.fall_back != usual.fall_back)
    keys += " --set solve.method=auto";
  if (used.precondition != usual.precondition) keys += " --set solve.preconditioner=auto";
  if (!used.scaling && config.system->grid == 0) keys += " --set solve.scaling=true";
  return keys.empty() ? keys : keys.substr(1);
}

std::string longer_cycles(Config const& config) {
  constexpr int affordable_rows = 10'000;  // The time grows with their cube.
  int const rows = config.system->rows();
  int const length = config.settings.restart_for(*config.system);
  if (length == rows) {
    return "gmres has failed without restarts, so the matrix is singular or too ill-conditioned "
           "for float64";
  }
  if (rows > affordable_rows) {
    return fmt::format(
        "A solve.restart above {} may help, at {} for each step. Otherwise this system needs a "
        "direct solver or a stronger preconditioner than yoke's diagonal ones",
        length, io::format_bytes(8.0 * rows));
  }
  return fmt::format("gmres loses too much at each restart, and without any it needs {}. {}",
                     io::format_bytes(12.0 * rows * rows),
                     again_with(fmt::format("--set solve.restart={}", rows)));
}

std::string advice_for(Config const& config, Solver& solver) {
  Reason const reason = solver.reason();
  if (reason == Reason::singular) {
    return "The matrix is singular to working precision: x has grown along a vector that A takes "
           "to zero. Look for a missing boundary condition, or for equations that repeat others";
  }
  if (reason == Reason::rounding)
    return past_rounding(std::max(solver.true_residual(), solver.scaled_residual()));
  bool const can_go_on = solver.progressing() || config.settings.fall_back;
  if (reason == Reason::limit && can_go_on)
    return "Raise solve.max_iterations and --resume to go on";
  if (solver.method() == Method::gmres && config.settings.scaling &&
      !(config.settings.precondition && !config.settings.fall_back))
    return longer_cycles(config);
  std::string const keys = back_to_defaults(config);
  if (keys.empty() && solver.method() == Method::gmres) return longer_cycles(config);
  return fmt::format("As it is set, {} does not suit this matrix. {}", name_of(solver.method()),
                     again_with(keys.empty() ? "--set solve.method=gmres" : keys));
}

}  // namespace

Reason reason_of(Config const& config, Solver const& solver) {
  return config.unsolvable() ? Reason::singular : solver.reason();
}

std::string failure_of(Config const& config, Solver& solver) {
  auto const& singularity = config.singularity;
  if (singularity && config.unsolvable()) {
    return fmt::format("the matrix is singular, and there is no solution: {}, and {}",
                       singularity->cause, singularity->conflict);
  }
  if (solver.reason() == Reason::converged) return {};
  std::string const known =
      singularity ? fmt::format("The matrix is singular, so there may be no solution: {}. ",
                                singularity->cause)
                  : "";
  return fmt::format("not converged after {} iterations: {}. {}{}", solver.iterations(),
                     reason_names.at(static_cast<int>(solver.reason())), known,
                     advice_for(config, solver));
}

}  // namespace yoke::solve
