#pragma once

#include <string>
#include <vector>

#include "neural/deploy/drive.hpp"
#include "yoke/run/driver.hpp"

namespace yoke::app {

struct DeckOptions {
  std::string path;
  std::vector<std::string> assignments;
};

io::Deck read_deck(DeckOptions const& options);
std::string workload_names();

void run(DeckOptions const& options, io::Path const& folder, run::Existing existing,
         run::Allocation const& allocation);
void sweep(DeckOptions const& options, std::vector<std::string> const& axes, io::Path const& folder,
           run::Existing existing, run::Allocation const& allocation);
// Returns whether the runs agree. With a `page` they need not, and it returns true.
bool compare(std::vector<std::string> const& folders, std::string const& page);
void check(DeckOptions const& options, std::string const& picture);
void init(std::string const& workload, std::vector<std::string> const& assignments);
void info();

// These commands take a run's policy.json.
void drive(std::vector<std::string> const& policies, io::LiveInput const& input,
           neural::DriveOptions options);
void export_policy(std::string const& policy, std::string const& name);
void evaluate(std::string const& policy, DeckOptions const& deck,
              std::vector<std::string> const& changes, bool as_json);

struct ReplayOptions {
  std::string out;
  std::string episode = "0";
  std::string engine = "box2d";
  bool force = false;
};

void replay(std::string const& policy, DeckOptions const& deck, ReplayOptions const& options);

}  // namespace yoke::app
