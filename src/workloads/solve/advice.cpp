#include "advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"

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

// Returns the --set options that undo the user's departures from the automatic choices.
std::string back_to_defaults(Config const& config) {
  Settings const& used = config.settings;
  Settings const usual = suited_to(*config.system, used);
  std::string keys;
  if (used.method != usual.method || used.fall_back != usual.fall_back)
    keys += " --set solve.method=auto";
  if (used.multigrid != usual.multigrid ||
      (!used.multigrid && used.precondition != usual.precondition))
    keys += " --set solve.preconditioner=auto";
  if (used.restart_for(*config.system) < Settings().restart_for(*config.system))
    keys += " --set solve.restart=0";
  if (!used.scaling && config.system->grid == 0) keys += " --set solve.scaling=true";
  return keys.empty() ? keys : keys.substr(1);
}

std::string longer_cycles(Config const& config) {
  constexpr int affordable_rows = 10'000;  // Full GMRES takes time cubic in the rows.
  int const rows = config.system->rows();
  int const length = config.settings.restart_for(*config.system);
  if (length == rows) {
    return "gmres has failed without restarts, so the matrix is singular or too ill-conditioned "
           "for float64";
  }
  if (rows > affordable_rows) {
    return fmt::format(
        "A solve.restart above {} may help, at {} for each step.{} Otherwise this system needs a "
        "direct solver or a preconditioner that is made for it",
        length, io::format_bytes(8.0 * rows),
        config.settings.multigrid || first_zero_on_diagonal(*config.system)
            ? ""
            : " So may solve.preconditioner = \"multigrid\", if the matrix is one of diffusion.");
  }
  return fmt::format("gmres loses too much at each restart, and without any it needs {}. {}",
                     io::format_bytes(12.0 * rows * rows),
                     again_with(fmt::format("--set solve.restart={}", rows)));
}

// Whether many cycles of GMRES have gained less than a third of the digits that are needed.
bool crawls(Config const& config, Solver& solver) {
  constexpr int many = 20;
  return solver.method() == Method::gmres &&
         solver.iterations() / many > config.settings.restart_for(*config.system) &&
         solver.scaled_residual() > std::cbrt(config.settings.tolerance);
}

std::string advice_for(Config const& config, Solver& solver) {
  Reason const reason = solver.reason();
  if (reason == Reason::singular) {
    return "x has grown along a vector that A takes to zero, to working precision. Look for a "
           "missing boundary condition, or for equations that repeat others";
  }
  if (reason == Reason::rounding)
    return past_rounding(std::max(solver.true_residual(), solver.scaled_residual()));
  bool const gmres = solver.method() == Method::gmres;
  bool const will_fall_back = config.settings.fall_back && !gmres;
  std::string const keys = back_to_defaults(config);
  // In exact arithmetic a Krylov method ends within as many iterations as there are rows.
  bool const overdue = solver.method() != Method::jacobi && !keys.empty() &&
                       solver.iterations() / 10 > config.system->rows();
  if (reason == Reason::limit &&
      (will_fall_back || (solver.progressing() && !overdue && !crawls(config, solver))))
    return "Raise solve.max_iterations and --resume to go on";
  if (keys.empty() && gmres) return longer_cycles(config);
  return fmt::format("As it is set, {} does not suit this matrix. {}", name_of(solver.method()),
                     again_with(keys.empty() ? "--set solve.method=gmres" : keys));
}

}  // namespace

Reason reason_of(Config const& config, Solver const& solver) {
  Reason const reason = solver.reason();
  bool const failed =
      reason == Reason::diverged || reason == Reason::breakdown || reason == Reason::stagnated;
  bool const singular =
      config.unsolvable(solver.side()) || (!config.singularities.empty() && failed);
  return singular ? Reason::singular : reason;
}

std::string failure_of(Config const& config, Solver& solver) {
  Singularity const* const singularity =
      config.singularities.empty() ? nullptr : &config.singularities[solver.side()];
  if (singularity != nullptr && !singularity->conflict.empty()) {
    return fmt::format("the matrix is singular, and there is no solution: {}, and {}",
                       singularity->cause, singularity->conflict);
  }
  if (solver.reason() == Reason::converged) return {};
  std::string const known =
      singularity != nullptr
          ? fmt::format("The matrix is singular, so there may be no solution ({}). ",
                        singularity->cause)
          : "";
  return fmt::format("not converged after {} iterations: {}. {}{}", solver.iterations(),
                     reason_names.at(static_cast<int>(reason_of(config, solver))), known,
                     advice_for(config, solver));
}

}  // namespace yoke::solve
