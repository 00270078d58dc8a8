#include "config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "transfer/device.hpp"

namespace yoke::solve {
namespace {

using io::OnResume;

constexpr int default_grid = 128;

// The deck's explicit choices. An empty one is "auto", and follows from the matrix.
struct Chosen {
  std::optional<Method> method;
  enum Preconditioner { automatic, none, jacobi, multigrid } preconditioner = automatic;
};

Chosen read_method(io::Deck& deck, Config& config) {
  Settings& settings = config.settings;
  Chosen chosen;
  std::vector<std::string> methods = {"auto"};
  methods.insert(methods.end(), method_names.begin(), method_names.end());
  if (int const method = deck.choice("solve.method", 0, methods,
                                     "auto follows the matrix, and turns to gmres if need be.");
      method > 0)
    chosen.method = static_cast<Method>(method - 1);
  deck.bind_choice("solve.preconditioner", chosen.preconditioner,
                   {"auto", "none", "jacobi", "multigrid"},
                   "auto is multigrid for large problems of diffusion, and else jacobi where the "
                   "diagonal is strong and uneven.");
  deck.require(chosen.method != Method::jacobi || chosen.preconditioner != Chosen::multigrid,
               "solve.preconditioner", "another, since the method jacobi takes none");
  // If a resumed run's stored deck lacks the key, that run tested only the plain residual.
  io::Deck const* const stored = deck.stored();
  settings.scaling =
      deck.flag("solve.scaling", stored == nullptr || stored->has("solve.scaling"),
                "The residual must also meet the tolerance with each row of A scaled to 1.");
  deck.bind("solve.max_iterations", config.max_iterations, {1, most_iterations},
            "For each right-hand side. It may only grow.", OnResume::free);
  deck.bind("solve.history_every", config.history_every, {1, most_iterations},
            "Iterations between the history's rows.");
  return chosen;
}

std::string text_of(io::Path const& path) {
  return io::read_text(path, static_cast<std::size_t>(transfer::free_host_bytes() / 2));
}

void choose_method(System const& system, Chosen const& chosen, Settings& settings) {
  settings = suited_to(system, settings);
  if (chosen.method) {
    settings.method = *chosen.method;
    settings.fall_back = false;
  }
  if (settings.method == Method::jacobi) settings.multigrid = false;
  if (chosen.preconditioner == Chosen::automatic) return;
  settings.precondition = chosen.preconditioner == Chosen::jacobi;
  settings.multigrid = chosen.preconditioner == Chosen::multigrid;
}

void check_matrix(System const& system, Chosen const& chosen, Settings const& settings,
                  std::string const& origin) {
  if (auto const entry = chosen.method == Method::cg ? first_asymmetry(system) : std::nullopt) {
    throw InputError(fmt::format(
        "{0} is not symmetric, as cg needs: entry ({1}, {2}) is {3}, and ({2}, {1}) is {4}. Use "
        "--set solve.method=auto, which takes bicgstab or gmres",
        origin, entry->row + 1, entry->column + 1, entry->value,
        system.at(entry->column, entry->row)));
  }
  if (settings.method != Method::jacobi && !settings.precondition && !settings.multigrid) return;
  if (auto const row = first_zero_on_diagonal(system)) {
    throw InputError(
        fmt::format("{}: row {} has a zero on the diagonal, by which the {} divides. Use --set "
                    "solve.method=auto --set solve.preconditioner=auto",
                    origin, *row + 1,
                    settings.method == Method::jacobi
                        ? "jacobi method"
                        : std::string(preconditioner_name(settings)) + " preconditioner"));
  }
}

void check_scale(io::Deck const& deck, System const& system) {
  for (int side = 0; side < system.sides(); ++side) {
    double largest = 0;
    for (int row = 0; row < (system.rhs.empty() ? 1 : system.rows()); ++row)
      largest = std::max(largest, std::abs(system.b(side, row)));
    if (largest == 0 || largest >= 1 / System::max_value) continue;
    deck.refuse("solve.rhs",
                fmt::format("scaled up: its largest value is below {}, where squares vanish",
                            1 / System::max_value));
  }
}

void check_sides(io::Deck const& deck, System const& system, Config& config) {
  check_scale(deck, system);
  int const sides = system.sides();
  if (sides > 1 && config.settings.saving.every > 0)
    deck.refuse("solve.save_every", "0, since there are several right-hand sides");
  if (auto const guesses = static_cast<int>(system.start.size() / system.rows());
      guesses > 1 && guesses != sides) {
    throw InputError(
        fmt::format("solve.start has {} vectors, and solve.rhs {}; it must have one, or as many",
                    guesses, sides));
  }
  for (int side = 0; side < sides; ++side) {
    auto const found = find_singularity(system, side, config.settings.tolerance);
    if (!found) return;
    config.singularities.push_back(*found);
  }
}

// A list gives each file's vectors in turn.
std::vector<double> read_files(std::vector<io::Path> const& files, int rows,
                               std::string const& what) {
  std::vector<double> all;
  for (io::Path const& file : files) {
    auto const values = read_vectors(text_of(file), file.string(), rows, what);
    all.insert(all.end(), values.begin(), values.end());
  }
  return all;
}

}  // namespace

char const* preconditioner_name(Settings const& settings) {
  return settings.multigrid ? "multigrid" : settings.precondition ? "jacobi" : "none";
}

double device_bytes(System const& system, Settings const& settings) {
  double const vector = 8.0 * system.rows();
  bool const stabilised = settings.method == Method::bicgstab;
  int const preconditioner_vectors =
      settings.precondition || settings.multigrid ? (stabilised ? 3 : 1) : 0;
  double const vectors = (stabilised ? 7 : 5) + preconditioner_vectors + (system.grid == 0 ? 1 : 0);
  double const steps = settings.restart_for(system);
  double const basis = has_basis(settings) ? (steps + 2) * (vector + 4 * steps) : 0;
  double const entries = 12.0 * static_cast<double>(system.entries());
  bool const stored = system.grid == 0 || settings.product == Product::library;
  double const margins = system.grid > 0 ? 0 : vectors * vector / 8;  // Zero padding for DIA.
  // The products that make a stored matrix's levels take more than the levels themselves.
  double const levels = !settings.multigrid ? 0
                        : system.grid > 0   ? 4.5 * vector
                                            : 4 * entries + 12 * vector;
  return vectors * vector + margins + (stored ? entries + vector : vector / 8) + basis + levels;
}

Config read_config(io::Deck& deck) {
  Config config;
  auto const system = std::make_shared<System>();
  config.system = system;
  deck.alternatives("solve.matrix", "solve.grid");
  auto const files = deck.paths("solve.matrix", 1, "A Matrix Market file, in place of the grid.");
  system->grid = deck.integer(
      "solve.grid", 0, {0, System::max_grid},
      fmt::format("The side of a 2D Poisson problem; 0: solve.matrix, or else {}.", default_grid));
  constexpr io::Limits<double> values = {-System::max_value, System::max_value};
  char const* const rhs_help =
      "The right-hand side. A file with several columns, or a list of files, gives several.";
  io::Deck::Setting rhs;
  std::vector<io::Path> rhs_files;
  if (deck.is_list("solve.rhs")) {
    rhs_files = deck.paths("solve.rhs", 1000, rhs_help);
    deck.require(deck.keys_only() || !rhs_files.empty(), "solve.rhs", "a list of one file or more");
  } else {
    rhs = deck.setting("solve.rhs", {"ones"}, values, rhs_help);
  }
  if (auto const* const path = std::get_if<io::Path>(&rhs)) rhs_files = {*path};
  auto const start =
      deck.setting("solve.start", {}, values,
                   "The first guess at x: a number, a file, or an earlier run's folder.");
  Chosen const chosen = read_method(deck, config);
  declare(deck, config.settings);
  deck.refuse_unknown_keys();
  if (!files.empty() && system->grid > 0)
    deck.refuse("solve.grid", "0 or absent beside solve.matrix");
  if (files.empty() && system->grid == 0) system->grid = default_grid;
  if (deck.keys_only()) return config;

  if (!files.empty()) {
    system->matrix = io::read_matrix_market(text_of(files[0]), files[0].string(),
                                            {transfer::free_host_bytes(), System::max_value});
  }
  choose_method(*system, chosen, config.settings);
  if (!files.empty()) check_matrix(*system, chosen, config.settings, files[0].string());
  if (!has_basis(config.settings)) deck.mark_unused("solve.restart", "only gmres has cycles");
  if (system->entries() > System::max_entries &&
      (!files.empty() || config.settings.product == Product::library)) {
    deck.refuse(
        files.empty() ? "solve.grid" : "solve.matrix",
        fmt::format("smaller: a stored matrix has at most {} entries", System::max_entries));
  }
  if (auto const* const constant = std::get_if<double>(&rhs)) system->constant = *constant;
  system->rhs = read_files(rhs_files, system->rows(), "right-hand side");
  if (auto const* const path = std::get_if<io::Path>(&start)) {
    system->start = read_files({is_directory(*path) ? *path / "solution.csv" : *path},
                               system->rows(), "first guess");
  } else if (std::get<double>(start) != 0) {
    if (8.0 * system->rows() > transfer::free_host_bytes())
      deck.refuse("solve.grid", "smaller, for solve.start to fit in memory");
    system->start.assign(system->rows(), std::get<double>(start));
  }
  check_sides(deck, *system, config);
  return config;
}

Config read_config(io::Deck& deck, System given) {
  Config config;
  Chosen const chosen = read_method(deck, config);
  declare(deck, config.settings);
  deck.refuse_unknown_keys();
  choose_method(given, chosen, config.settings);
  check_matrix(given, chosen, config.settings, "the matrix");
  check_sides(deck, given, config);
  config.system = std::make_shared<System>(std::move(given));
  return config;
}

}  // namespace yoke::solve
