#include <algorithm>
#include <tuple>

#include "records.hpp"
#include "results.hpp"

namespace yoke::life {
namespace {

// Writes an array with a row for each existing body, which add(values, index, body) appends.
template <class T, class Add>
void write_bodies(World& world, io::Hdf5Writer& arrays, io::Array const& array, Add const& add) {
  arrays.write_pieces<T>(array, [&](auto const& append) {
    int index = 0;
    std::vector<T> values;
    world.read_snapshot(Part::bodies, [&](int const* words, std::size_t count) {
      values.clear();
      for (Body const& body : recast<Body>(words, count)) {
        if (body.radius > 0) add(values, index, body);
        ++index;
      }
      append(values.data(), values.size());
    });
  });
}

void write_bodies(Model const& model, World& world, std::size_t living, io::Hdf5Writer& arrays) {
  io::Axis const body{"body", model.particles + living};
  io::Axis const axis{"axis", 2};
  constexpr double length = 1.0 / unit;
  write_bodies<double>(world, arrays, {"position", {body, axis}, "world units"},
                       [](auto& values, int, Body const& one) {
                         values.insert(values.end(), {one.x * length, one.y * length});
                       });
  write_bodies<double>(
      world, arrays, {"radius", {body}, "world units"},
      [](auto& values, int, Body const& one) { values.push_back(one.radius * length); });
  write_bodies<float>(world, arrays, {"velocity", {body, axis}, "world units/step"},
                      [](auto& values, int, Body const& one) {
                        double const mass = 64 * one.radius * length * one.radius * length;
                        for (int const momentum : {one.momentum_x, one.momentum_y})
                          values.push_back(static_cast<float>(momentum * length / mass));
                      });
  write_bodies<std::uint8_t>(
      world, arrays, {"kind", {body}},
      [&, food = model.food()](auto& values, int index, Body const& one) {
        auto const solid = index < model.particles ? Sprite::obstacle : Sprite::creature;
        values.push_back(index >= food ? solid : one.ripe != 0 ? Sprite::food : Sprite::seed);
      });
}

// Returns up to ten slots: the living that have eaten most, and then the most recently dead.
std::vector<int> best_slots(std::vector<Creature> const& slots) {
  constexpr std::size_t most = 10;
  std::vector<int> best;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    if (slots[slot].neurons > 0) best.push_back(static_cast<int>(slot));
  }
  auto const merit = [&](int slot) {
    return std::tuple(slots[slot].alive(), slots[slot].died, slots[slot].meals, -slot);
  };
  auto const end = best.begin() + static_cast<std::ptrdiff_t>(std::min(most, best.size()));
  std::partial_sort(best.begin(), end, best.end(),
                    [&](int one, int other) { return merit(one) > merit(other); });
  return {best.begin(), end};
}

// Writes the arrays `name`_* for the chosen slots, and returns their lineage ids.
std::vector<std::int64_t> write_creatures(std::string const& name, std::vector<int> const& chosen,
                                          std::vector<Creature> const& slots,
                                          Lineage const& lineage, io::Hdf5Writer& arrays) {
  auto const write = [&](char const* field, auto const& value_of) {
    std::vector<decltype(value_of(0))> values(chosen.size());
    std::transform(chosen.begin(), chosen.end(), values.begin(), value_of);
    arrays.write({name + "_" + field, {{name, values.size()}}}, values);
    return values;
  };
  write("energy", [&](int slot) { return slots[slot].energy; });
  write("meals", [&](int slot) { return slots[slot].meals; });
  write("neurons", [&](int slot) { return slots[slot].neurons; });
  write("generation", [&](int slot) { return slots[slot].generation; });
  write("radius", [&](int slot) { return static_cast<double>(slots[slot].radius) / unit; });
  return write("id", [&](int slot) { return lineage.occupant(slot); });
}

void write_genomes(Model const& model, World& world, std::vector<int> const& best,
                   io::Hdf5Writer& arrays) {
  std::size_t const room = std::size_t{1} * model.most_neurons * model.fan_in;
  std::vector<int> sources;
  std::vector<float> weights;
  for (int const slot : best) {
    Genome genome = world.genome(slot);
    genome.resize(room);
    for (neural::Link const link : genome) {
      sources.push_back(link.weight != 0 ? link.source : -1);
      weights.push_back(static_cast<float>(link.weight) / (1 << neural::Link::weight_bits));
    }
  }
  std::vector<io::Axis> const axes = {{"best", best.size()},
                                      {"neuron", static_cast<std::size_t>(model.most_neurons)},
                                      {"link", static_cast<std::size_t>(model.fan_in)}};
  arrays.write({"best_sources", axes}, sources);
  arrays.write({"best_weights", axes}, weights);
}

void write_lineage(std::vector<Lineage::Member> const& members, io::Hdf5Writer& arrays) {
  auto const write = [&](char const* name, std::int64_t Lineage::Member::*field) {
    std::vector<std::int64_t> values(members.size());
    std::transform(members.begin(), members.end(), values.begin(), std::mem_fn(field));
    arrays.write({name, {{"ancestor", values.size()}}}, values);
  };
  write("lineage_id", &Lineage::Member::id);
  write("lineage_parent", &Lineage::Member::parent);
  write("lineage_step", &Lineage::Member::step);
  write("lineage_neurons", &Lineage::Member::neurons);
}

}  // namespace

std::vector<Creature> read_slots(World& world) {
  std::vector<int> words;
  world.read_snapshot(Part::creatures, [&](int const* values, std::size_t count) {
    words.insert(words.end(), values, values + count);
  });
  return recast<Creature>(words);
}

std::vector<int> living_slots(std::vector<Creature> const& slots) {
  std::vector<int> living;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    if (slots[slot].alive()) living.push_back(static_cast<int>(slot));
  }
  return living;
}

void write_arrays(Model const& model, World& world, std::vector<Creature> const& slots,
                  Lineage const& lineage, io::Hdf5Writer& arrays, Digest& digest) {
  std::vector<int> const living = living_slots(slots);
  std::vector<int> const best = best_slots(slots);
  write_bodies(model, world, living.size(), arrays);
  write_genomes(model, world, best, arrays);
  auto ids = write_creatures("creature", living, slots, lineage, arrays);
  for (auto const id : write_creatures("best", best, slots, lineage, arrays)) ids.push_back(id);
  auto const members = lineage.ancestry(ids);
  write_lineage(members, arrays);
  digest.add(recast<std::int64_t>(members));
}

}  // namespace yoke::life
