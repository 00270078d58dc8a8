#include "yoke/io/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "key_names.hpp"
#include "text.hpp"

namespace yoke::io {

void Deck::supersede(std::string const& key, std::string const& older) {
  if (!has(key)) return;
  Source const later = given(key)->source;
  if (later != Source::stored) drop_stored(older);
  if (has(older) && given(older)->source < later &&
      (later == Source::set || given(older)->source == Source::stored))
    given_.erase(older);
}

void Deck::alternatives(std::string const& one, std::string const& other) {
  supersede(one, other);
  supersede(other, one);
}

void Deck::refuse_unknown_keys() const {
  for (auto const& [key, entry] : given_) {
    if (declared(key) != nullptr || entry.source == Source::stored) continue;
    throw InputError(
        fmt::format("{}: unknown key {}; did you mean {}? ('yoke init' lists the keys)",
                    entry.origin, excerpt(key), nearest_key(key)));
  }
  if (unmet_) refuse(unmet_->first, unmet_->second);
}

// A right name in the wrong table is a likelier slip than several wrong letters.
std::string Deck::nearest_key(std::string const& unknown) const {
  std::vector<std::string> keys;
  std::vector<std::string> namesakes;
  for (auto const& entry : declared_) {
    keys.push_back(entry.key);
    if (name_of(entry.key) == name_of(unknown)) namesakes.push_back(entry.key);
  }
  return nearest(unknown, keys, 1)
      .value_or(nearest(unknown, namesakes.empty() ? keys : namesakes).value_or("none"));
}

void Deck::refuse(std::string const& key, std::string const& allowed) const {
  if (Given const* const entry = given(key)) {
    throw InputError(
        fmt::format("{}: {} is {}; it must be {}", entry->origin, key, entry->text, allowed));
  }
  std::string const value = declared(key) != nullptr ? declared(key)->value : "unfit";
  if (checks_struct_) {
    throw SettingError(key, allowed,
                       value[0] == '"' ? "the text " + excerpt(trim(value, "\"")) : value);
  }
  throw InputError(fmt::format("{}: {} is {} by default; it must be {}",
                               origin_of(key.substr(0, key.rfind('.'))), key, value, allowed));
}

void Deck::restate(std::string const& key, std::string const& value) {
  for (Declared& entry : declared_) {
    if (entry.key == key) entry.value = value;
  }
}

std::string Deck::resolved() const { return print(false); }

std::string Deck::resolved_with_help() const { return print(true); }

std::string Deck::print(bool with_help) const {
  std::vector<std::string> tables = {""};
  for (auto const& entry : declared_) {
    std::string const table = table_of(entry.key);
    if (std::find(tables.begin(), tables.end(), table) == tables.end()) tables.push_back(table);
  }
  std::string text;
  std::set<std::string> explained;  // Tables of one kind share their keys' help.
  for (auto const& table : tables) {
    if (!table.empty()) text += fmt::format("\n[{}]\n", trim(table, "."));
    for (auto const& entry : declared_) {
      if (table_of(entry.key) != table) continue;
      if (with_help && explained.insert(name_of(entry.key) + entry.help).second) {
        text += fmt::format("# {}\n# Takes {}.{}\n", entry.help, entry.allowed,
                            entry.resume != OnResume::fixed ? " May change at --resume." : "");
      }
      // `yoke init` leaves derived settings as 0 or "auto", so that they follow other keys.
      bool const open = with_help && given(entry.key) == nullptr &&
                        (entry.preset == "0" || entry.preset == "\"auto\"");
      text += fmt::format("{} = {}\n", name_of(entry.key), open ? entry.preset : entry.value);
    }
  }
  return text;
}

std::optional<std::string> Deck::conflict_with(Deck const& earlier) const {
  for (auto const& entry : declared_) {
    Declared const* const old = earlier.declared(entry.key);
    if (entry.resume == OnResume::fixed && old != nullptr && old->value != entry.value) {
      constexpr std::size_t longest_shown = 200;
      if (std::max(old->value.size(), entry.value.size()) > longest_shown)
        return entry.key + " was another, too long to show";
      return fmt::format("{} was {} and is now {}", entry.key, old->value, entry.value);
    }
  }
  // Checks whether a user-named table was added, removed or reordered.
  auto const named_tables = [](Deck const& deck) {
    std::vector<std::string> tables;
    for (auto const& entry : deck.declared_) {
      std::string const table(trim(table_of(entry.key), "."));
      if (table.find('.') != std::string::npos && (tables.empty() || tables.back() != table))
        tables.push_back(table);
    }
    tables.emplace_back("nothing");
    return tables;
  };
  auto const now = named_tables(*this);
  auto const before = named_tables(earlier);
  auto const [one, other] = std::mismatch(now.begin(), now.end(), before.begin(), before.end());
  if (one != now.end()) return fmt::format("the deck had {} where it now has {}", *other, *one);
  // Such a table may also switch between alternative keys, such as a body's mass and density.
  for (auto const& entry : declared_) {
    bool const named = std::count(entry.key.begin(), entry.key.end(), '.') > 1;
    if (named && earlier.declared(entry.key) == nullptr)
      return fmt::format("{} was not set and is now {}", entry.key, entry.value);
  }
  return std::nullopt;
}

Deck::Given const* Deck::given(std::string const& key) const {
  for (auto const* const values : {&given_, &fallback_}) {
    if (auto const entry = values->find(key); entry != values->end()) return &entry->second;
  }
  return nullptr;
}

Deck::Declared const* Deck::declared(std::string const& key) const {
  auto const entry = std::find_if(declared_.begin(), declared_.end(),
                                  [&](Declared const& other) { return other.key == key; });
  return entry == declared_.end() ? nullptr : &*entry;
}

}  // namespace yoke::io
