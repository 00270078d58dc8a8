#pragma once

#include "yoke/physics/creature.hpp"

namespace yoke::physics {

// What may come between any task and its controller. Each episode draws from each interval.
struct Disturbance {
  Interval noise = {0, 0};  // The standard deviation that is added to every observation.
  Interval delay = {0, 0};  // Whole steps by which actions are late. Those before them are 0.
};

// A number, or [low, high].
Interval read_interval(io::Deck& deck, std::string const& key, double preset,
                       io::Limits<double> limits, std::string const& help);

Disturbance read_disturbance(io::Deck& deck);

// The task itself, if there is no disturbance.
std::shared_ptr<Task const> disturbed(std::shared_ptr<Task const> task,
                                      Disturbance const& disturbance);

}  // namespace yoke::physics
