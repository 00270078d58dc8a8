#include "history.hpp"

#include <algorithm>

#include "records.hpp"

namespace yoke::life {
namespace {

enum Column { meals_column = 1, lived_column = 2 };

std::int64_t energy_of(Census const& census, Model const& model) {
  return census[Count::held] + census[Count::ripe] * model.food_energy;
}

// Points to the timings and byte counts, in the order in which a checkpoint stores them.
template <class Self>
auto measures_of(Self& self) {
  auto& [collisions, senses, networks, lives] = self.seconds;
  auto& [to_host, to_device] = self.traffic;
  return std::array{
      &self.stepping_seconds, &collisions, &senses, &networks, &lives, &to_host, &to_device};
}

}  // namespace

History::History(Model const& model, Census const& start)
    : first_energy(energy_of(start, model)),
      census(start),
      table{{{"step"},
             {"meals"},
             {"creature_steps"},
             {"contacts"},
             {"births"},
             {"deaths"},
             {"population"},
             {"ripe_food"},
             {"meal_rate", "1/step"},
             {"mean_energy"},
             {"mean_neurons"},
             {"mean_links"},
             {"mean_generation"},
             {"energy_error"}},
            {}},
      lineage(model) {
  add_row(model, 0);
}

void History::add_row(Model const& model, int step) {
  auto const total = [&](Count count) { return static_cast<double>(census[count]); };
  auto const mean = [&](Count count) {
    return total(count) / std::max(total(Count::population), 1.0);
  };
  auto const gain = [&](Count count, Column column) {
    return table.rows() == 0 ? 0 : total(count) - table.at(table.rows() - 1, column);
  };
  double const meal_rate =
      gain(Count::meals, meals_column) / std::max(gain(Count::lived, lived_column), 1.0);
  table.add_row({static_cast<double>(step), total(Count::meals), total(Count::lived),
                 total(Count::contacts), total(Count::births), total(Count::deaths),
                 total(Count::population), total(Count::ripe), meal_rate, mean(Count::held),
                 mean(Count::neurons), mean(Count::links), mean(Count::generations),
                 static_cast<double>(energy_error(model))});
}

void History::renew_last_row(Model const& model, int step, bool needed) {
  if (table.at(table.rows() - 1, 0) == step)
    table.values.resize(table.values.size() - table.columns.size());
  if (needed) add_row(model, step);
}

std::int64_t History::energy_error(Model const& model) const {
  std::int64_t const gained = census[Count::regrown] * model.food_energy;
  return energy_of(census, model) -
         (first_energy + gained - census[Count::spent] - census[Count::buried]);
}

void History::save(io::Hdf5Writer& checkpoint) const {
  checkpoint.write_values("census", recast<std::int64_t>(&census, 1));
  checkpoint.write_values("history", table.values);
  lineage.save(checkpoint);
  std::vector<int> steps;
  std::vector<int> sizes;
  std::vector<Sprite> sprites;
  for (auto const& [step, frame] : frames) {
    steps.push_back(step);
    sizes.push_back(static_cast<int>(frame.size()));
    sprites.insert(sprites.end(), frame.begin(), frame.end());
  }
  checkpoint.write_values("frame_steps", steps);
  checkpoint.write_values("frame_sizes", sizes);
  checkpoint.write_values("sprites", recast<std::uint16_t>(sprites));
  std::vector<double> measures;
  for (double const* measure : measures_of(*this)) measures.push_back(*measure);
  checkpoint.write_values("measures", measures);
  if (first_genomes.empty()) return;
  checkpoint.note("first_genomes", static_cast<int>(first_genomes.size()));
  for (std::size_t i = 0; i < first_genomes.size(); ++i)
    checkpoint.write_values("first_genome" + std::to_string(i), recast<int>(first_genomes[i]));
}

void History::load(io::Hdf5Reader const& checkpoint) {
  checkpoint.read("census", census.counts.data(), census.counts.size());
  table.values = checkpoint.read<double>("history");
  lineage.load(checkpoint);
  auto const steps = checkpoint.read<int>("frame_steps");
  auto const sizes = checkpoint.read<int>("frame_sizes");
  auto const sprites = recast<Sprite>(checkpoint.read<std::uint16_t>("sprites"));
  auto next = sprites.begin();
  for (std::size_t i = 0; i < steps.size(); next += sizes[i++])
    frames[steps[i]].assign(next, next + sizes[i]);
  auto const measures = checkpoint.read<double>("measures");
  for (std::size_t i = 0; i < measures.size(); ++i) *measures_of(*this).at(i) = measures[i];
  if (!checkpoint.has_note("first_genomes")) return;
  first_genomes.resize(static_cast<std::size_t>(checkpoint.number("first_genomes")));
  for (std::size_t i = 0; i < first_genomes.size(); ++i)
    first_genomes[i] =
        recast<neural::Link>(checkpoint.read<int>("first_genome" + std::to_string(i)));
}

}  // namespace yoke::life
