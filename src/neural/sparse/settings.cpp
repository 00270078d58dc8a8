#include "requirements.hpp"

namespace yoke::neural {

void declare(io::Deck& deck, SparseSettings& settings) {
  deck.bind_choice(
      "network.values", settings.values, values_names,
      "The type of values and weights. Integers are faster, and their error is reported.");
  deck.bind_choice("network.activation", settings.activation, activation_names,
                   "threshold gives 1 above zero, and otherwise 0.");
  deck.bind("network.fraction_bits", settings.value_bits, {SparseSettings::automatic, 14},
            "An integer value's bits after the point; -1: by the type and the activation.");
  if (settings.values == Values::float32) settings.value_bits = SparseSettings::automatic;
  deck.require(settings.value_bits <= settings.most_value_bits(), "network.fraction_bits",
               "at most " + std::to_string(settings.most_value_bits()) + " with int8");
  deck.bind("network.batch", settings.batch, {1, SparseSettings::max_batch},
            "Members: states that share the wiring.");
  deck.bind_choice("network.layout", settings.layout, layout_names,
                   "Of the connections. Changes no result.", io::OnResume::free);
}

int SparseSettings::value_bytes() const {
  return values == Values::float32 ? 4 : (values == Values::int16 ? 2 : 1);
}

int SparseSettings::most_value_bits() const {
  return values == Values::float32 ? 0 : 8 * value_bytes() - 2;
}

double network_bytes(double neurons, double connections, SparseSettings const& settings) {
  constexpr double padding = 1.2;
  constexpr double tables = 40e6;  // Bytes, for the port tables and for sorting.
  double const value = settings.value_bytes();
  double const members =
      settings.batch == 1 ? 1 : std::ceil(settings.batch * value / 16) * 16 / value;
  double const long_pieces = connections > 32 * neurons ? connections / 32 : connections / 320;
  double const ports = settings.inputs.empty() && settings.outputs.empty() ? 0 : 8;
  // Bins hold a copy of each connection's value, and are taken only for a large network.
  bool const binned = settings.values != Values::float32 && settings.batch == 1 &&
                      (settings.layout == Layout::bins ||
                       (settings.layout == Layout::automatic && neurons > least_binned_neurons));
  return padding * connections * (4 + value + (binned ? value : 0)) +
         neurons * (5 + ports + 2 * value * members) + long_pieces * (5 + 8 * members) + tables;
}

Scales choose_scales(SparseSettings const& settings, float largest_weight) {
  if (settings.values == Values::float32) return {};
  Scales scales{settings.value_bits, Scales::most_weight_bits};
  if (scales.value_bits == SparseSettings::automatic) {
    bool const bounded =
        settings.activation == Activation::tanh || settings.activation == Activation::threshold;
    scales.value_bits = bounded ? settings.most_value_bits() : 4 * settings.value_bytes();
  }
  double const highest = std::ldexp(1, 8 * settings.value_bytes() - 1) - 1;
  while (scales.weight_bits > Scales::least_weight_bits &&
         std::ldexp(double{largest_weight}, scales.weight_bits) > highest) {
    --scales.weight_bits;
  }
  return scales;
}

}  // namespace yoke::neural
