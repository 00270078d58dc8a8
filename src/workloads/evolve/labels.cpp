#include "labels.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

#include "yoke/io/headings.hpp"
#include "yoke/io/text.hpp"
#include "yoke/physics/creature.hpp"
#include "yoke/workloads/evolve.hpp"

namespace yoke::evolve {
namespace {

using Names = std::vector<std::string>;

constexpr char const* note = "labels";

std::vector<int> places_of(Names const& wanted, Names const& known, int count, char const* kind,
                           std::string& complaint) {
  std::vector<int> places(count);
  std::iota(places.begin(), places.end(), 0);
  if (wanted.size() != places.size() || known.size() != places.size() || wanted == known)
    return places;
  std::vector<bool> taken(count);
  for (int i = 0; i < count && complaint.empty(); ++i) {
    auto const found = io::find_heading(known, wanted[i]);
    if (found.size() == 1 && !taken[found[0]]) {
      taken[found[0]] = true;
      places[i] = static_cast<int>(found[0]);
    } else if (found.empty()) {
      complaint = fmt::format(
          "the task has the {} {}, which the controller lacks; its nearest is {}", kind,
          io::excerpt(wanted[i]), io::excerpt(io::nearest(wanted[i], known).value_or("")));
    } else {
      complaint = fmt::format("the name {} does not tell one {} from another",
                              io::excerpt(wanted[i]), kind);
    }
  }
  return places;
}

}  // namespace

physics::Labels labels_of(neural::Policy const& policy) {
  return {
      policy.input_names, policy.output_names, policy.output_centre, policy.output_range, {}, {},
      policy.body_names};
}

neural::Policy with_labels(neural::Policy policy, physics::Labels const& labels) {
  policy.input_names = labels.observations;
  policy.output_names = labels.actions;
  policy.output_centre = labels.action_centre;
  policy.output_range = labels.action_range;
  policy.body_names = labels.body_genes;
  return policy;
}

void save_labels(io::Hdf5Writer& checkpoint, physics::Labels const& labels) {
  run::Json const json = {{"input_names", labels.observations},
                          {"output_names", labels.actions},
                          {"output_centre", labels.action_centre},
                          {"output_range", labels.action_range},
                          {"body_names", labels.body_genes}};
  checkpoint.note(note, json.dump(-1, ' ', false, run::Json::error_handler_t::replace));
}

physics::Labels load_labels(io::Path const& checkpoint) {
  io::Hdf5Reader const file(checkpoint);
  if (file.has_note(note)) {
    auto const json = run::Json::parse(file.text(note));
    return {json.at("input_names"),
            json.at("output_names"),
            json.at("output_centre"),
            json.at("output_range"),
            {},
            {},
            json.at("body_names")};
  }
  // Release 0.1.0 kept the names only in a creature's deck and in the run's policy.
  io::Deck deck(file.text("deck"), checkpoint.string());
  if (deck.file_has("body")) return physics::make_task(physics::read_creature(deck), {})->labels();
  io::Path const policy = checkpoint.parent_path() / "policy.json";
  return exists(policy) ? labels_of(read_policy(policy)) : physics::Labels();
}

Matching::Matching(physics::Labels const& controller, physics::Task const& task) {
  physics::Labels const own = task.labels();
  inputs = places_of(own.observations, controller.observations, task.observations(), "observation",
                     complaint);
  outputs = places_of(own.actions, controller.actions, task.actions(), "action", complaint);
  body =
      places_of(own.body_genes, controller.body_genes, task.body_genes(), "body gene", complaint);
}

bool Matching::keeps_order() const {
  return std::is_sorted(inputs.begin(), inputs.end()) &&
         std::is_sorted(outputs.begin(), outputs.end()) && std::is_sorted(body.begin(), body.end());
}

}  // namespace yoke::evolve
