#include "methods.hpp"

#include <numeric>

#include "steps.hpp"
#include "yoke/core/huge_pages.hpp"

namespace yoke::solve {
namespace {

template <class Use>
void with_scale(Vectors const& vectors, Use const& use) {
  vectors.inverse != nullptr ? use(ByDiagonal{vectors.inverse}) : use(Unscaled());
}

double norm_of_rhs(System const& system) {
  auto const& rhs = system.rhs;
  double const norm = rhs.empty()
                          ? std::abs(system.constant) * std::sqrt(system.rows())
                          : std::sqrt(std::inner_product(rhs.begin(), rhs.end(), rhs.begin(), 0.0));
  return norm > 0 ? norm : 1;  // x = 0 then solves it.
}

}  // namespace

Iteration::Iteration(Exec const& exec, System const& system, Settings const& settings)
    : exec_(exec),
      method_(settings.method),
      matrix_(exec, system, settings.product),
      control_(labelled(exec, "yoke::solve::control"), 1),
      partials_(labelled(exec, "yoke::solve::partials"),
                Passes::most_sums * Passes::chunks_for(system.rows())),
      finished_(labelled(exec, "yoke::solve::finished"), 1),
      passes_{system.rows(),
              Passes::rounds_for(system.rows()),
              Passes::chunks_for(system.rows()),
              control_.data(),
              partials_.data(),
              finished_.data(),
              &turned_} {
  lay_out_vectors(system, settings);
  if (system.rhs.empty()) {
    Kokkos::deep_copy(exec, view(vectors_.b), system.constant);
  } else {
    to_device(exec, view(vectors_.b), system.rhs);
  }
  if (vectors_.inverse != nullptr) {
    fill_from_host(exec, view(vectors_.inverse), [&](double* inverse) {
      for (int row = 0; row < system.rows(); ++row)
        inverse[row] = 1 / (system.grid > 0 ? 4 : system.at(row, row));
    });
  }
  Control start = {};
  start.rhs_norm = norm_of_rhs(system);
  start.tolerance = settings.tolerance;
  to_device(exec, control_, {start});
}

void Iteration::lay_out_vectors(System const& system, Settings const& settings) {
  Vectors& at = vectors_;
  bool const stabilised = method_ == Method::bicgstab;
  std::vector<double**> needed = {&at.b, &at.x, &at.r, &at.v};
  if (method_ != Method::jacobi) needed.push_back(&at.p);
  if (method_ == Method::jacobi || settings.precondition) needed.push_back(&at.inverse);
  if (stabilised) needed.insert(needed.end(), {&at.shadow, &at.t});
  if (stabilised && settings.precondition) needed.insert(needed.end(), {&at.y, &at.z});

  // A product may read the zeros between them. The stagger keeps them out of one set of a cache.
  constexpr int page = 512;
  constexpr int stagger = 96;
  Index const halo = round_up(matrix_.reach(), page);
  Index const pitch = round_up(system.rows(), page) + halo + stagger;
  memory_ = in_huge_pages<double>(exec_, "yoke::solve::vectors", halo + pitch * needed.size());
  double* next = memory_.data() + halo;
  for (double** const vector : needed) *vector = std::exchange(next, next + pitch);
  if (at.y == nullptr) std::tie(at.y, at.z) = std::pair(at.p, at.r);
}

void Iteration::queue_one() const {
  Vectors const& at = vectors_;
  if (method_ == Method::jacobi) {
    relax(exec_, passes_, at);
    return std::visit(
        [&](auto times) { find_residual(exec_, passes_, times, at.b, at.r, Occasion::iteration); },
        matrix_.times(exec_, at.x, at.v));
  }
  double const* const onto = method_ == Method::cg ? at.p : at.shadow;
  auto const product = matrix_.times(exec_, at.y, at.v);
  auto const end_with = [&](auto v) {
    with_scale(at, [&](auto scale) { end_cg(exec_, passes_, at, scale, v); });
  };
  // Past the caches, it is quicker to apply a stencil twice than to store its product.
  if (auto const* const stencil = std::get_if<StencilProduct>(&product);
      stencil != nullptr && method_ == Method::cg && passes_.rounds > 1) {
    project<false>(exec_, passes_, *stencil, at.v, onto);
    return end_with(*stencil);
  }
  std::visit([&](auto times) { project(exec_, passes_, times, at.v, onto); }, product);
  if (method_ == Method::cg) return end_with(StoredProduct{at.v});
  with_scale(at, [&](auto scale) { take_half_step(exec_, passes_, at, scale); });
  std::visit([&](auto times) { stabilise(exec_, passes_, times, at); },
             matrix_.times(exec_, at.z, at.t));
  with_scale(at, [&](auto scale) { end_bicgstab(exec_, passes_, at, scale); });
}

Control Iteration::restart() const {
  Vectors const& at = vectors_;
  std::visit(
      [&](auto times) { find_residual(exec_, passes_, times, at.b, at.r, Occasion::restart); },
      matrix_.times(exec_, at.x, at.v));
  with_scale(at, [&](auto scale) {
    if (method_ == Method::cg) begin_cg(exec_, passes_, at, scale);
    if (method_ == Method::bicgstab) begin_bicgstab(exec_, passes_, at, scale);
  });
  return control();
}

double Iteration::true_residual() const {
  Vectors const& at = vectors_;
  std::visit(
      [&](auto times) { find_residual(exec_, passes_, times, at.b, at.v, Occasion::measurement); },
      matrix_.times(exec_, at.x, at.v));
  return control().true_residual;
}

std::vector<double> Iteration::solution() const { return to_host(exec_, view(vectors_.x)); }

DeviceVector<double> Iteration::view(double* vector) const {
  return DeviceVector<double>(vector, passes_.rows);
}

std::vector<std::pair<char const*, double*>> Iteration::lasting_vectors() const {
  Vectors const& at = vectors_;
  std::vector<std::pair<char const*, double*>> lasting = {{"x", at.x}, {"r", at.r}};
  if (at.p != nullptr) lasting.emplace_back("p", at.p);
  if (at.shadow != nullptr) lasting.emplace_back("shadow", at.shadow);
  if (at.y != at.p) lasting.emplace_back("y", at.y);
  return lasting;
}

void Iteration::save(io::Hdf5Writer& checkpoint) const {
  Control const now = control();
  checkpoint.note("iteration", now.iteration);
  checkpoint.note("restarted", now.restarted);
  checkpoint.note("status", static_cast<int>(now.status));
  checkpoint.note("rho", now.scalars.rho);
  for (auto const& [name, vector] : lasting_vectors()) {
    auto const values = on_host(exec_, view(vector));
    checkpoint.write({name, {{"row", values.size()}}}, values.data(), values.size());
  }
}

Control Iteration::load(io::Hdf5Reader const& checkpoint) const {
  Control now = control();
  now.iteration = static_cast<int>(checkpoint.number("iteration"));
  now.restarted = static_cast<int>(checkpoint.number("restarted"));
  now.status = static_cast<Status>(static_cast<int>(checkpoint.number("status")));
  now.scalars.rho = checkpoint.number("rho");
  to_device(exec_, control_, {now});
  for (auto const& lasting : lasting_vectors()) {
    fill_from_host(exec_, view(lasting.second),
                   [&](double* values) { checkpoint.read(lasting.first, values, passes_.rows); });
  }
  return now;
}

}  // namespace yoke::solve
