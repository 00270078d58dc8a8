#pragma once

#include <cmath>

#include "serial.hpp"

namespace yoke::tasep {

// Bit i of a state is site i + 1.
struct MasterEquation {
  MasterEquation(Model const& model, unsigned start) : chance(1U << model.sites) {
    chance[start] = 1;
    for (unsigned state = 0; state < chance.size(); ++state) {
      for (int bond = 0; bond <= model.sites; ++bond) {
        unsigned const from = bond > 0 ? 1U << (bond - 1) : 0;
        unsigned const to = bond < model.sites ? 1U << bond : 0;
        bool const free = (state >> bond & ((1U << model.footprint) - 1)) == 0;
        if (free && (state & from) == from)
          moves.push_back({state, state ^ from ^ to, bond_rate(model, bond)});
      }
    }
  }

  // By the Taylor series of the exponential, in short steps.
  void evolve(double time) {
    int const steps = static_cast<int>(10 * time) + 1;
    for (int step = 0; step < steps; ++step) {
      std::vector<double> term = chance;
      for (int order = 1; order < 16; ++order) {
        std::vector<double> next(term.size());
        for (auto const& [from, to, rate] : moves) {
          double const flow = term[from] * rate * time / steps / order;
          next[from] -= flow;
          next[to] += flow;
        }
        term = next;
        for (std::size_t state = 0; state < term.size(); ++state) chance[state] += term[state];
      }
    }
  }

  [[nodiscard]] double density(int site) const {
    double sum = 0;
    for (unsigned state = 0; state < chance.size(); ++state)
      sum += (state >> (site - 1) & 1U) * chance[state];
    return sum;
  }

  struct Move {
    unsigned from, to;
    double rate;
  };
  std::vector<double> chance;
  std::vector<Move> moves;
};

}  // namespace yoke::tasep
