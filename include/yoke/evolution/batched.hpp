#pragma once

#include "yoke/evolution/evaluator.hpp"
#include "yoke/model/creature.hpp"

namespace yoke::evolution {

// Returns an evaluator that plays whole episodes of the creature on the device, in the batched
// engine, and whose oracle is Box2D. Of the schedule it uses the slots. Policies on the host, and
// films, are played one episode at a time, with the same bits. The creature must be one that
// model::read_creature() would accept. Throws SettingError for bad settings.
std::shared_ptr<Evaluator> make_batched_evaluator(model::Creature const& creature,
                                                  model::WorldSettings const& world = {},
                                                  model::Randomization const& ranges = {},
                                                  Schedule const& schedule = {});

struct BatchedMemory {
  double episode_bytes;  // Of each one under way.
  double total_bytes;    // Of all of those.
};

// Returns the device memory that such an evaluator takes for the state of so many trials.
BatchedMemory batched_memory(model::Creature const& creature, model::WorldSettings const& world,
                             model::Randomization const& ranges, Schedule const& schedule,
                             neural::Shape const& shape, int trials);

}  // namespace yoke::evolution
