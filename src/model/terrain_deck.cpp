// Reads [terrain], and the file of a height profile.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "deck_limits.hpp"
#include "io/csv.hpp"
#include "io/pairs_text.hpp"
#include "io/text.hpp"

namespace yoke::model {
namespace {

using Profile = std::vector<std::array<double, 2>>;  // x and height, by rising x.

constexpr char const* profile_key = "terrain.profile";
constexpr int most_points = 10'000;
constexpr io::Limits<double> spacings = {0.05, 100};

// A file without an x gives NaN for it.
Profile profile_in(io::Path const& path) {
  std::vector<std::string> const heights = {"height", "elevation", "altitude", "z", "y"};
  std::vector<std::string> const places = {"x", "distance", "position"};
  std::vector<std::string> names = heights;
  names.insert(names.end(), places.begin(), places.end());
  io::CsvReader table(io::read_text(path, 1U << 22U), path.string(), names);
  auto const find = [&](std::vector<std::string> const& headings) {
    std::optional<std::size_t> column;
    for (std::size_t i = 0; !column && i < headings.size(); ++i) column = table.column(headings[i]);
    return column;
  };
  if (!table.next()) throw InputError(path.string() + ": the profile has no rows");
  std::size_t const width = table.cells().size();
  auto height = find(heights);
  auto x = find(places);
  if (!height && width == 2) {
    x = x.value_or(0);
    height = *x == 0 ? 1 : 0;
  }
  if (!height && !x && width == 1) height = 0;
  auto const numbers = std::count_if(table.cells().begin(), table.cells().end(), io::looks_numeric);
  if (!height || (!x && numbers > 1))
    table.refuse(R"(which columns hold the profile? Head them "x" and "height")");
  for (auto const column : {x, height}) {
    if (!column || *column >= table.header().size()) continue;
    std::string const heading = io::lower_case(io::trim(table.header()[*column]));
    std::size_t const bracket = std::min(heading.find_first_of("(["), heading.size());
    std::string const unit(io::trim(heading.substr(bracket), " ([])"));
    if (!unit.empty() && unit != "m" && unit.rfind("met", 0) != 0)
      table.refuse(fmt::format("{} is not in metres; convert it", io::excerpt(heading)));
  }
  Profile profile;
  std::size_t const first_line = table.line();
  std::size_t lines_per_row = 1;
  do {
    if (profile.size() == most_points)
      table.refuse(fmt::format("the profile is over the limit of {} points", most_points));
    // Without an x, a missing height would shift all that follow it.
    if (profile.size() == 1) lines_per_row = table.line() - first_line;
    if (!x && table.line() - first_line != lines_per_row * profile.size())
      table.refuse("a row above has no height: fill it in, or take the row out");
    if (!x && table.header().empty() && table.cells().size() > 1)
      table.refuse("more cells than in the first row");
    profile.push_back(
        {x ? table.finite_number(*x, furthest) : NAN, table.finite_number(*height, furthest)});
    if (profile.size() > 1 && profile.back()[0] <= profile[profile.size() - 2][0])
      table.refuse("x must rise from row to row. For an upright wall, add a static body");
  } while (table.next());
  return profile;
}

Profile read_profile(io::Deck& deck) {
  std::string const help = "Heights over the level: a file of x and height, or a list of [x, y].";
  Profile profile;
  if (deck.has(profile_key) && !deck.is_list(profile_key)) {
    for (io::Path const& path : deck.paths(profile_key, 1, help, io::OnResume::fixed))
      profile = profile_in(path);
  } else {
    profile = deck.pairs(profile_key, anywhere, help);
  }
  auto const falls = [](auto const& left, auto const& right) { return right[0] <= left[0]; };
  if (profile.size() == 1 || profile.size() > most_points ||
      std::adjacent_find(profile.begin(), profile.end(), falls) != profile.end())
    deck.refuse(profile_key, fmt::format("2 to {} points, by rising x", most_points));
  return profile;
}

// Changes the defaults so that the ground spans the profile too, with a point at each of its
// corners if they lie on a grid.
void fit_to(Profile const& profile, TerrainSettings& terrain) {
  if (std::isnan(profile[0][0])) return;
  double const length = profile.back()[0] - profile[0][0];
  double const mean = length / static_cast<double>(profile.size() - 1);
  long grid = 0;  // mm
  bool is_even = true;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    double const along = profile[i][0] - profile[0][0];
    grid = std::gcd(grid, std::lround(1000 * along));
    is_even = is_even && std::abs(along - mean * static_cast<double>(i)) < 0.02 * mean;
  }
  double spacing = is_even ? mean : static_cast<double>(grid) / 1000;
  if (spacing < spacings.low) spacing = 2 * spacings.low;
  // Bumps and obstacles are measured in spacings, and so those stay near their usual size.
  bool const is_smooth = !terrain.rough && !terrain.steps && !terrain.pits && !terrain.stumps;
  double const usual = terrain.spacing;
  spacing /=
      is_smooth ? std::ceil(spacing / spacings.high) : std::max(std::round(spacing / usual), 1.0);
  double const lead_in = std::max(profile[0][0] - terrain.start, 0.0);
  spacing = std::max(spacing, (lead_in + length) / (most_points - 2));
  terrain.start = static_cast<float>(profile[0][0] - spacing * std::ceil(lead_in / spacing));
  terrain.spacing = static_cast<float>(spacing);
}

// Beyond its ends, the profile is level.
double height_at(Profile const& profile, double x) {
  auto const right =
      std::partition_point(profile.begin(), profile.end(), [&](auto at) { return at[0] <= x; });
  if (right == profile.begin()) return profile.front()[1];
  if (right == profile.end()) return profile.back()[1];
  auto const [left_x, left_y] = *(right - 1);
  return left_y + (x - left_x) / ((*right)[0] - left_x) * ((*right)[1] - left_y);
}

// Returns the profile's height at each point of the ground.
std::vector<float> sampled(io::Deck& deck, Profile const& profile, TerrainSettings const& terrain) {
  constexpr double tolerance = 0.1;  // m
  std::vector<float> heights(terrain.points);
  for (int i = 0; i < terrain.points; ++i)
    heights[i] =
        static_cast<float>(height_at(profile, terrain.start + i * double{terrain.spacing}));
  for (auto const& [x, y] : profile) {
    if (!terrain.spans(static_cast<float>(x))) continue;
    double const along = (x - terrain.start) / terrain.spacing;
    int const edge = std::min(static_cast<int>(along), terrain.points - 2);
    double const rise = heights[edge + 1] - heights[edge];
    double const miss = std::abs(heights[edge] + (along - edge) * rise - y) * terrain.spacing /
                        std::hypot(terrain.spacing, rise);
    if (miss <= tolerance) continue;
    deck.refuse(
        "terrain.spacing",
        fmt::format("finer, with more terrain.points: the ground would miss terrain.profile "
                    "by {:.2g} m at x = {:g}",
                    miss, x));
  }
  return heights;
}

void read_kinds(io::Deck& deck, TerrainSettings& terrain) {
  for (std::string const& given : deck.words(
           "terrain.kind", "\"flat\", or any of \"rough\", \"steps\", \"pits\" and \"stumps\".")) {
    std::string const kind = io::lower_case(io::trim(given));
    bool* const flag = kind == "rough"    ? &terrain.rough
                       : kind == "steps"  ? &terrain.steps
                       : kind == "pits"   ? &terrain.pits
                       : kind == "stumps" ? &terrain.stumps
                                          : nullptr;
    if (flag == nullptr && kind != "flat")
      deck.refuse("terrain.kind",
                  R"("flat", "rough", "steps", "pits" or "stumps", or a list of them)");
    if (flag != nullptr) *flag = true;
  }
}

}  // namespace

void read_terrain(io::Deck& deck, Creature& creature) {
  TerrainSettings& terrain = creature.terrain;
  read_kinds(deck, terrain);
  Profile profile = read_profile(deck);
  if (!profile.empty()) fit_to(profile, terrain);
  deck.bind("terrain.spacing", terrain.spacing, spacings, "Metres between points.");
  deck.bind("terrain.start", terrain.start, anywhere, "The x of the first point.");
  if (!profile.empty()) {
    for (std::size_t i = 0; i < profile.size(); ++i) {
      double const even = terrain.start + static_cast<double>(i) * terrain.spacing;
      if (std::isnan(profile[i][0])) profile[i][0] = std::round(1e5 * even) / 1e5;
    }
    // The resolved deck spells it out, so that it needs no second file.
    deck.restate(profile_key, io::pairs_text(profile));
    double const edges = std::ceil((profile.back()[0] - terrain.start) / terrain.spacing - 0.01);
    terrain.points = static_cast<int>(std::max(edges, 1.0)) + 1;
  }
  deck.bind("terrain.points", terrain.points, {2, most_points},
            "Of the ground, which ends after them.");
  deck.bind("terrain.level_points", terrain.level_points, {1, most_points},
            "The first so many have no slope, bumps or obstacles.");
  deck.bind("terrain.level", terrain.level, anywhere, "The y of the first point.");
  double const slope = deck.real("terrain.slope", 0, {-10, 10}, "Metres up for each metre along.");
  deck.bind("terrain.friction", terrain.friction, {0, 100}, "Of ground and obstacles.");
  deck.bind("terrain.roughness", terrain.roughness, {0, 100},
            "Times the bumps of the walker's ground.");
  deck.bind("terrain.obstacle_size", terrain.obstacle_size, {0.1, 10},
            "The height of a step, in spacings. Stumps have 1 or 2 such, and pits 4.");
  if (terrain.start + terrain.spacing * static_cast<double>(terrain.points - 1) > furthest)
    deck.refuse("terrain.points", fmt::format("so few that the ground ends within {} m", furthest));
  if (!terrain.rough) deck.mark_unused("terrain.roughness", "terrain.kind is not \"rough\"");
  if (!terrain.steps && !terrain.pits && !terrain.stumps) {
    deck.mark_unused("terrain.obstacle_size", "terrain.kind has no steps, pits or stumps");
    if (!terrain.rough && slope == 0)
      deck.mark_unused("terrain.level_points", "the terrain is flat");
  }
  if (!profile.empty()) creature.relief = sampled(deck, profile, terrain);
  if (slope == 0) return;
  if (terrain.level_points >= terrain.points)
    deck.refuse("terrain.level_points", "under terrain.points, or terrain.slope never starts");
  creature.relief.resize(terrain.points);
  for (int i = terrain.level_points; i < terrain.points; ++i)
    creature.relief[i] +=
        static_cast<float>(slope * (i + 1 - terrain.level_points) * terrain.spacing);
}

float smooth_height_at(Creature const& creature, float x) {
  TerrainSettings smooth = creature.terrain;
  smooth.rough = smooth.stumps = smooth.steps = smooth.pits = false;
  RandomSequence unused(RandomId{});
  return HostTerrain(smooth, unused, span_of(creature.relief)).view.height_at(x);
}

}  // namespace yoke::model
