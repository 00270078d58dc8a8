#pragma once

#include "wiring_file.hpp"
#include "yoke/io/deck.hpp"
#include "yoke/neural/wiring.hpp"

// What a deck says of the wiring, for either model of a neuron.
namespace yoke::network {

enum class Neurons { rate, spiking };

class WiringKeys {
 public:
  // Reads the keys, and no file.
  WiringKeys(io::Deck& deck, std::uint64_t seed, Neurons neurons);

  [[nodiscard]] bool has_file() const { return !file_.empty(); }

  // Reads the file. Without one, it completes `generated` and returns only the names.
  WiringFile load(io::Deck const& deck);

  WiringOptions options;
  neural::RandomWiring generated;

 private:
  std::vector<io::Path> file_;
  std::vector<double> fan_in_;
};

// Returns the neurons that a key names, each once, or all for "all".
std::vector<int> find_neurons(io::Deck const& deck, std::string const& key,
                              std::vector<std::string> const& words, Names const& names);

std::string text_of(io::Path const& path);

}  // namespace yoke::network
