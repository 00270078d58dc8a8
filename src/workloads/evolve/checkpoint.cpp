#include "checkpoint.hpp"

#include <nlohmann/json.hpp>

#include "evolution/matching.hpp"
#include "model/model.hpp"
#include "yoke/run/workload.hpp"

namespace yoke::evolve {

using evolution::Algorithm;
using evolution::ObservationStats;

constexpr char const* note = "labels";

void save_snapshot(io::Hdf5Writer& file, std::string const& prefix,
                   evolution::Evolution const& evolution) {
  auto const snapshot = evolution.snapshot();
  auto const save_stats = [&](char const* owner, ObservationStats const& stats) {
    io::Axis const input{"input", stats.mean.size()};
    file.write({prefix + owner + "_totals", {{"power", 3}, input}}, stats.totals);
    file.write({prefix + owner + "_mean", {input}}, stats.mean);
    file.write({prefix + owner + "_scale", {input}}, stats.scale);
  };
  io::Table const& history = evolution.history();
  io::Axis const gene{"gene", snapshot.champion.size()};
  file.write(
      {prefix + "history", {{"generation", history.rows()}, {"column", history.columns.size()}}},
      history.values);
  file.note(prefix + "physics_seconds", snapshot.timing.physics);
  file.note(prefix + "networks_seconds", snapshot.timing.networks);
  file.note(prefix + "waiting_seconds", snapshot.timing.waiting);
  file.note(prefix + "search_seconds", snapshot.timing.search);
  file.write_rows({prefix + "search_genomes", {{"individual", snapshot.search_rows}, gene}},
                  snapshot.search_row);
  if (!snapshot.search_scalars.empty())
    file.write_values(prefix + "search_scalars", snapshot.search_scalars);
  save_stats("search", snapshot.stats);
  file.write({prefix + "champion_genomes", {{"individual", 1}, gene}}, snapshot.champion);
  save_stats("champion", snapshot.champion_stats);
  if (snapshot.candidate.empty()) return;
  file.write({prefix + "candidate_genomes", {{"individual", 1}, gene}}, snapshot.candidate);
  save_stats("candidate", snapshot.candidate_stats);
  file.note(prefix + "candidate_batched_fitness", snapshot.candidate_batched_fitness);
}

evolution::Snapshot load_snapshot(io::Hdf5Reader const& file, std::string const& prefix,
                                  Algorithm algorithm) {
  auto const seconds = [&](char const* phase) { return file.number(prefix + phase + "_seconds"); };
  auto const stats = [&](char const* owner) {
    return ObservationStats{file.read<double>(prefix + owner + "_totals"),
                            file.read<float>(prefix + owner + "_mean"),
                            file.read<float>(prefix + owner + "_scale")};
  };
  bool const has_scalars =
      algorithm != Algorithm::es && algorithm != Algorithm::pgpe && algorithm != Algorithm::ga;
  evolution::Snapshot snapshot = {
      file.read<double>(prefix + "history"),
      {seconds("physics"), seconds("networks"), seconds("waiting"), seconds("search")},
      0,
      [&file, prefix](std::size_t row) { return file.read_row(prefix + "search_genomes", row); },
      has_scalars ? file.read<double>(prefix + "search_scalars") : std::vector<double>(),
      stats("search"),
      stats("champion"),
      file.read<float>(prefix + "champion_genomes")};
  if (!file.has_note(prefix + "candidate_batched_fitness")) return snapshot;
  snapshot.candidate = file.read<float>(prefix + "candidate_genomes");
  snapshot.candidate_stats = stats("candidate");
  snapshot.candidate_batched_fitness = file.number(prefix + "candidate_batched_fitness");
  return snapshot;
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
  if (deck.file_has("body")) return labels_of(model::read_creature(deck));
  io::Path const policy = checkpoint.parent_path() / "policy.json";
  return exists(policy) ? evolution::labels_of(neural::read_policy(policy)) : physics::Labels();
}

}  // namespace yoke::evolve
