#pragma once

#include "yoke/io/deck.hpp"
#include "yoke/neural/policy.hpp"

// What the commands other than `run` do with an evolve deck.
namespace yoke::evolve {

// Returns an SVG picture of the deck's creature.
std::string drawing(io::Deck deck, std::uint64_t seed);

struct Evaluation {
  std::string change;  // Of the deck: assignments, parted by semicolons.
  int episodes = 0;
  double mean = 0;
  double band = 0;  // Half of the mean's 95% confidence interval.
  double fall_rate = 0;
  int broken = 0;
  bool identical = false;                  // Its episodes are all the same one.
  std::vector<std::string> warnings = {};  // On the task's files.
};

// Plays the deck's test episodes on the host: as it stands, and then with each of the changes.
// Without any, it tries noise, delay and, for a creature, other masses, friction and solvers.
std::vector<Evaluation> evaluate(neural::Policy const& policy, io::Deck const& deck,
                                 std::vector<std::string> changes);

enum class ReplayFormat { html, gif, csv };

struct ReplayRequest {
  ReplayFormat format = ReplayFormat::html;
  std::string episode = "0";  // A test episode's number from 0, or best, median or worst.
  bool batched = false;       // Plays it in the batched engine, and not in Box2D.
};

struct Replay {
  std::string file;   // The bytes.
  std::string story;  // A sentence on how the episode went.
  std::vector<std::string> warnings;
};

// Plays one of the deck's test episodes on the host.
Replay replay(neural::Policy const& policy, io::Deck const& deck, ReplayRequest const& request);

}  // namespace yoke::evolve
