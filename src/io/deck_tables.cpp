#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "key_names.hpp"
#include "text.hpp"
#include "yoke/io/deck.hpp"

// Handles user-named tables, and tables that are inherited from a second file.
namespace yoke::io {

std::vector<std::string> Deck::tables(std::string const& table, std::size_t most) const {
  for (auto const& [key, entry] : given_) {
    bool const loose = key == table || (lies_under(key, table) && key.rfind('.') == table.size());
    if (loose) refuse(key, fmt::format("in a table with a name of its own: [{}.NAME]", table));
  }
  std::vector<std::string> names;
  for (Heading const& heading : headings_) {
    if (!lies_under(heading.table, table)) continue;
    std::string const name = heading.table.substr(table.size() + 1);
    if (std::find(names.begin(), names.end(), name) != names.end()) continue;
    constexpr std::size_t longest_name = 40;
    if (name.empty() || name.size() > longest_name ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos) {
      throw InputError(fmt::format("{}: the name {} must be 1 to {} letters, digits, _ and -",
                                   heading.origin, excerpt(name), longest_name));
    }
    if (names.size() == most)
      refuse_table(heading.table, fmt::format("is over the limit of {} such tables", most));
    names.push_back(name);
  }
  return names;
}

void Deck::inherit(Deck const& base, std::vector<std::string> const& tables) {
  for (auto const& entry : base.given_) {
    if (std::none_of(tables.begin(), tables.end(),
                     [&](auto const& table) { return lies_under(entry.first, table); })) {
      throw InputError(
          fmt::format("{}: {} cannot be set in this file, which may have the tables {}",
                      entry.second.origin, excerpt(entry.first), fmt::join(tables, ", ")));
    }
    auto const [taken, fresh] = given_.insert(entry);
    if (fresh && base.file_.empty()) taken->second.source = Source::shipped;
    if (fresh && !base.file_.empty()) taken->second.folder = base.folder_;
  }
  headings_.insert(headings_.begin(), base.headings_.begin(), base.headings_.end());
}

bool Deck::file_has(std::string const& table) const {
  return std::any_of(given_.begin(), given_.end(), [&](auto const& entry) {
    return entry.second.source != Source::set && lies_under(entry.first, table);
  });
}

void Deck::forget(std::string const& table) {
  for (auto entry = given_.begin(); entry != given_.end();) {
    bool const dropped = entry->second.source != Source::set && lies_under(entry->first, table);
    entry = dropped ? given_.erase(entry) : std::next(entry);
  }
  auto const is_empty = [&](Heading const& heading) {
    auto const first = given_.lower_bound(heading.table + '.');
    return lies_under(heading.table, table) &&
           (first == given_.end() || !lies_under(first->first, heading.table));
  };
  headings_.erase(std::remove_if(headings_.begin(), headings_.end(), is_empty), headings_.end());
}

void Deck::refuse_table(std::string const& table, std::string const& complaint) const {
  throw InputError(fmt::format("{}: {} {}", origin_of(table), table, complaint));
}

// Messages locate a user-named table by its line, and any other table by the deck's file.
std::string const& Deck::origin_of(std::string const& table) const {
  auto const found = std::find_if(headings_.begin(), headings_.end(),
                                  [&](Heading const& heading) { return heading.table == table; });
  return found == headings_.end() || table.find('.') == std::string::npos ? origin_ : found->origin;
}

}  // namespace yoke::io
