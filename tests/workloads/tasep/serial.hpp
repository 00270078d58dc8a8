#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "yoke/workloads/tasep.hpp"

// The process as it is defined: pick a bond at random, and try it. The benchmarks time this too.
namespace yoke::tasep {

// Steele, Lea and Flood's SplitMix64: about the fastest generator that is good enough.
struct SplitMix {
  std::uint64_t operator()() {
    std::uint64_t z = state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }
  std::uint64_t state;
};

inline double bond_rate(Model const& model, int bond) {
  if (bond == 0) return model.alphas[0];
  if (bond == model.sites && !model.ring) return model.betas[0];
  return model.rates ? (*model.rates)[bond - 1] : 1;
}

// Rates are at most 1. A unit of time is an attempt for each bond.
struct SerialLattice {
  SerialLattice(Model given, std::uint64_t seed)
      : model(std::move(given)), random{seed}, occupied(model.sites + model.footprint + 1) {
    occupied[0] = 1;
  }

  // The bond from one half of a word, and whether its rate lets it fire from the other.
  [[nodiscard]] int bond_of(std::uint64_t word) const {
    return static_cast<int>((word >> 32U) * (model.sites + 1U) >> 32U);
  }

  void run(std::int64_t attempts) {
    for (; attempts > 0; --attempts) {
      std::uint64_t const word = random();
      int const bond = bond_of(word);
      if (occupied[bond] == 0 || occupied[bond + model.footprint] != 0) continue;
      auto const ahead = occupied.begin() + bond + 1;
      if (bond == 0 && std::count(ahead, ahead + model.footprint, 1) > 0) continue;
      if (static_cast<std::uint32_t>(word) * 0x1p-32 >= bond_rate(model, bond)) continue;
      if (bond > 0) occupied[bond] = 0;
      if (bond < model.sites) *ahead = 1;
      ++hops;
    }
  }

  Model model;
  SplitMix random;
  std::vector<std::uint8_t> occupied;  // Site 0 is a reservoir, and those past the end stay empty.
  std::int64_t hops = 0;
};

}  // namespace yoke::tasep
