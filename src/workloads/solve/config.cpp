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
  std::optional<bool> precondition;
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
  if (int const preconditioner =
          deck.choice("solve.preconditioner", 0, {"auto", "none", "jacobi"},
                      "auto is jacobi where the diagonal is strong and uneven.");
      preconditioner > 0)
    chosen.precondition = preconditioner == 2;
  // If a resumed run's stored deck lacks the key, that run tested only the plain residual.
  io::Deck const* const stored = deck.stored();
  settings.scaling =
      deck.flag("solve.scaling", stored == nullptr || stored->has("solve.scaling"),
                "The residual must also meet the tolerance with each row of A scaled to 1.");
  deck.bind("solve.max_iterations", config.max_iterations, {1, most_iterations},
            "It may only grow.", OnResume::free);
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
  settings.precondition = chosen.precondition.value_or(settings.precondition);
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
  if (settings.method != Method::jacobi && !settings.precondition) return;
  if (auto const row = first_zero_on_diagonal(system)) {
    throw InputError(fmt::format(
        "{}: row {} has a zero on the diagonal, by which the jacobi {} divides. Use --set "
        "solve.method=auto --set solve.preconditioner=auto",
        origin, *row + 1, settings.method == Method::jacobi ? "method" : "preconditioner"));
  }
}

void check_scale(io::Deck const& deck, System const& system) {
  double largest = system.rhs.empty() ? std::abs(system.constant) : 0;
  for (double const value : system.rhs) largest = std::max(largest, std::abs(value));
  if (largest > 0 && largest < 1 / System::max_value) {
    deck.refuse("solve.rhs",
                fmt::format("scaled up: its largest value is below {}, where squares vanish",
                            1 / System::max_value));
  }
}

}  // namespace

Config read_config(io::Deck& deck) {
  Config config;
  auto const system = std::make_shared<System>();
  config.system = system;
  deck.alternatives("solve.matrix", "solve.grid");
  auto const files = deck.paths("solve.matrix", 1, "A Matrix Market file, in place of the grid.");
  system->grid = deck.integer(
      "solve.grid", 0, {0, System::max_grid},
      fmt::format("The side of a 2D Poisson problem; 0: solve.matrix, or else {}.", default_grid));
  auto const rhs = deck.setting("solve.rhs", {"ones"}, {-System::max_value, System::max_value},
                                "The right-hand side.");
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
  if (config.settings.method != Method::gmres && !config.settings.fall_back)
    deck.mark_unused("solve.restart", "only gmres has cycles");
  if (system->entries() > System::max_entries &&
      (!files.empty() || config.settings.product == Product::library)) {
    deck.refuse(
        files.empty() ? "solve.grid" : "solve.matrix",
        fmt::format("smaller: a stored matrix has at most {} entries", System::max_entries));
  }
  if (auto const* const constant = std::get_if<double>(&rhs)) system->constant = *constant;
  if (auto const* const path = std::get_if<io::Path>(&rhs))
    system->rhs = read_rhs(text_of(*path), path->string(), system->rows());
  check_scale(deck, *system);
  config.singularity = find_singularity(*system, config.settings.tolerance);
  return config;
}

Config read_config(io::Deck& deck, System given) {
  Config config;
  Chosen const chosen = read_method(deck, config);
  declare(deck, config.settings);
  deck.refuse_unknown_keys();
  choose_method(given, chosen, config.settings);
  check_matrix(given, chosen, config.settings, "the matrix");
  check_scale(deck, given);
  config.singularity = find_singularity(given, config.settings.tolerance);
  config.system = std::make_shared<System>(std::move(given));
  return config;
}

}  // namespace yoke::solve
