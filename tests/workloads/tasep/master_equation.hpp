#pragma once

#include <cmath>

#include "serial.hpp"

namespace yoke::tasep {

// Bit i of a state is site i + 1.
struct MasterEquation {
  MasterEquation(Model const& model, unsigned start) : chance(1U << model.sites) {
    chance[start] = 1;
    for (unsigned state = 0; state < chance.size(); ++state) {
      // A move is allowed if it leaves every particle its footprint.
      auto const add = [&](unsigned from, unsigned to, double rate, int bond) {
        if ((state & (from | to)) == from && fits(model, state ^ from ^ to))
          moves.push_back({state, state ^ from ^ to, rate, bond});
      };
      if (!model.ring) add(0, 1, model.alphas[0], 0);
      for (int site = 1; site <= model.sites; ++site) {
        unsigned const here = 1U << (site - 1);
        unsigned const next = site < model.sites ? 2 * here : model.ring ? 1 : 0;
        add(here, next, bond_rate(model, site), site);
        add(0, here, model.attachment, -1);
        add(here, 0, model.detachment, -1);
      }
    }
  }

  static bool fits(Model const& model, unsigned state) {
    unsigned const unrolled = model.ring ? state | state << model.sites : state;
    for (int gap = 1; gap < model.footprint; ++gap) {
      if ((unrolled & unrolled >> gap) != 0) return false;
    }
    return true;
  }

  [[nodiscard]] double current(int bond) const {
    double sum = 0;
    for (Move const& move : moves) sum += move.bond == bond ? chance[move.from] * move.rate : 0;
    return sum;
  }

  // By the Taylor series of the exponential, in short steps.
  void evolve(double time) {
    int const steps = static_cast<int>(10 * time) + 1;
    for (int step = 0; step < steps; ++step) {
      std::vector<double> term = chance;
      for (int order = 1; order < 16; ++order) {
        std::vector<double> next(term.size());
        for (auto const& [from, to, rate, bond] : moves) {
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
    int bond;  // -1 for attachment and detachment.
  };
  std::vector<double> chance;
  std::vector<Move> moves;
};

}  // namespace yoke::tasep
