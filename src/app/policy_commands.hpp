#pragma once

#include "commands.hpp"
#include "neural/deploy/drive.hpp"

// The commands that take a run's policy.json.
namespace yoke::app {

void drive(std::vector<std::string> const& policies, io::LiveInput const& input,
           neural::DriveOptions options);
void export_policy(std::string const& policy, std::string const& name);
void evaluate(std::string const& policy, DeckOptions const& deck,
              std::vector<std::string> const& changes, bool as_json);

}  // namespace yoke::app
