#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model.hpp"

namespace yoke::model {
namespace {

struct Shipped {
  char const* name;
  char const* text;
};

constexpr Shipped shipped[] = {
#include "shipped_creatures.inc"
};

constexpr char const* creature_key = "task.creature";
constexpr std::array<char const*, 7> own_tables = {"body",   "joint", "thruster", "sensor",
                                                   "reward", "end",   "terrain"};
constexpr std::size_t any_count = 1 << 20;

// A creature's file may itself build on a shipped one.
void inherit_own_base(io::Deck& base, bool is_file) {
  if (!base.has(creature_key)) return;
  std::vector<std::string> names(std::size(shipped));
  std::transform(std::begin(shipped), std::end(shipped), names.begin(),
                 [](auto one) { return one.name; });
  if (is_file) base.choice(creature_key, {}, names, {});
  inherit_creature(base);
}

// A shipped creature's values are defaults, and so a resume takes the stored ones instead, unless
// the user has named another creature. Those with the same bodies differ in their terrain.
bool resumes_creature(io::Deck const& deck, io::Deck const* named) {
  io::Deck const* const stored = deck.stored();
  if (stored == nullptr || !stored->file_has("body")) return false;
  return named == nullptr ||
         (stored->tables("body", any_count) == named->tables("body", any_count) &&
          (deck.has("terrain.kind") || stored->agrees_on("terrain.kind", *named)));
}

}  // namespace

void inherit_creature(io::Deck& deck) {
  std::vector<std::string> options;
  options.reserve(std::size(shipped) + 1);
  for (Shipped const& creature : shipped) options.emplace_back(creature.name);
  options.emplace_back("own");
  bool const named = deck.has(creature_key);
  deck.drop_stored(creature_key);  // It is always "own".
  auto const setting = deck.setting(
      creature_key, options, {1, 0},
      "A shipped creature, a file, or the deck's own. The deck's tables go over a file's.");
  // The resolved deck spells the creature out, so that it needs no second file.
  deck.restate(creature_key, "\"own\"");
  int const* const option = std::get_if<int>(&setting);
  if (named ? option != nullptr && *option == std::size(shipped) : deck.file_has("body")) return;

  if (deck.was_set(creature_key) && deck.file_has("body")) {
    for (char const* const table : own_tables) deck.forget(table);
  }
  io::Deck base = option != nullptr ? io::Deck(shipped[*option].text,
                                               fmt::format("the shipped {}.toml", options[*option]))
                                    : io::Deck::from_file(std::get<io::Path>(setting));
  inherit_own_base(base, option == nullptr);
  bool const from_stored = option != nullptr && resumes_creature(deck, named ? &base : nullptr);
  auto const bodies = (from_stored ? *deck.stored() : base).tables("body", any_count);
  // Any other body is more likely misspelt, or left over from another creature.
  io::Deck copy = deck;
  auto const is_prop = [&](std::string const& table) {
    return copy.flag(table + ".static", false, {}) || copy.flag(table + ".collides", false, {});
  };
  for (std::string const& body : deck.tables("body", any_count)) {
    if (std::find(bodies.begin(), bodies.end(), body) != bodies.end() || is_prop("body." + body))
      continue;
    deck.refuse_table(
        "body." + body,
        "is no part of task.creature, and neither static nor one that collides. Remove "
        "the deck's tables of a creature, or set task.creature to \"own\"");
  }
  std::vector<std::string> tables(own_tables.begin(), own_tables.end());
  if (from_stored) return deck.inherit_stored(base, tables);
  tables.insert(tables.end(), {"task", "vary"});
  deck.inherit(base, tables);
}

}  // namespace yoke::model
