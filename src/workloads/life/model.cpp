#include <algorithm>
#include <cmath>

#include "yoke/workloads/life.hpp"

namespace yoke::life {
namespace {

// Returns the mean area of discs whose radii are uniform in [largest / 2, largest].
double disc_area(double largest_radius) { return M_PI * 7 / 12 * largest_radius * largest_radius; }

int pool_of(Model const& model) {
  return model.pool > 0 ? model.pool : std::clamp(3 * model.creatures, 1, Model::max_pool);
}

}  // namespace

int Model::food() const { return particles - static_cast<int>(std::round(obstacles * particles)); }

double Model::covered_area() const {
  return food() * disc_area(food_radius) + (particles - food()) * disc_area(obstacle_radius) +
         pool_of(*this) * disc_area(creature_radius);
}

double Model::least_size() const {
  double const widest = std::max({food_radius, obstacle_radius, creature_radius});
  return std::ceil(std::max(std::sqrt(covered_area() / max_cover), 4 * widest + 2));
}

Model Model::resolved() const {
  Model model = *this;
  model.pool = pool_of(*this);
  if (size == 0)
    model.size = std::max(std::ceil(std::sqrt(covered_area() / density)), least_size());
  model.size = std::round(model.size * unit) / unit;
  if (most_neurons == 0) model.most_neurons = std::min(neurons + neurons / 4, max_neurons);
  if (regrow == 0) {
    constexpr double thrift = 0.85;  // Few creatures pay every cost in full.
    double const need = thrift * creatures * (body_cost + motion_cost + brain_cost);
    model.regrow = static_cast<int>(
        std::clamp<double>(1.0 * food() * food_energy / std::max(need, 1.0), 1, max_steps));
  }
  return model;
}

double frame_side(Model const& model) {
  constexpr double bodies = 1600;
  Model const whole = model.resolved();
  return whole.size * std::min(1.0, std::sqrt(bodies / (whole.particles + whole.pool)));
}

}  // namespace yoke::life
