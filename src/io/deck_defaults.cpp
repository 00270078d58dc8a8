// Tracks non-default values: those that a resume takes over, and those that have no effect.

#include <fmt/format.h>

#include <algorithm>

#include "key_names.hpp"
#include "yoke/io/deck.hpp"

namespace yoke::io {
namespace {

// A resolved deck writes a lone value as a list of one, where the key takes lists.
bool same_value(Deck::Given const& one, Deck::Given const& other) {
  if (!one.list && !other.list) return one.text == other.text;
  auto const left = one.list.value_or(std::vector{one});
  auto const right = other.list.value_or(std::vector{other});
  return std::equal(left.begin(), left.end(), right.begin(), right.end(), same_value);
}

}  // namespace

void Deck::resume(Deck stored, Path checkpoint) {
  for (auto& entry : stored.given_) entry.second.source = Source::stored;
  fallback_ = stored.given_;
  stored_ = std::make_shared<Deck const>(std::move(stored));
  checkpoint_ = std::move(checkpoint);
}

void Deck::inherit_stored(Deck const& usual, std::vector<std::string> const& tables) {
  auto const wanted = [&](std::string const& key) {
    return std::any_of(tables.begin(), tables.end(),
                       [&](auto const& table) { return lies_under(key, table); });
  };
  for (auto const& entry : fallback_) {
    if (wanted(entry.first)) given_.insert(entry);
  }
  std::vector<Heading> headings;
  std::copy_if(stored_->headings_.begin(), stored_->headings_.end(), std::back_inserter(headings),
               [&](Heading const& heading) { return wanted(heading.table); });
  headings_.insert(headings_.begin(), headings.begin(), headings.end());
  usual_ = usual.given_;
}

bool Deck::agrees_on(std::string const& key, Deck const& other) const {
  auto const value_in = [&](Deck const& deck) {
    return deck.has(key) ? *deck.given(key) : Given{{}, {}, {}, std::vector<Given>()};
  };
  return same_value(value_in(*this), value_in(other));
}

bool Deck::departs_from_default(Declared const& entry) const {
  Given const* const value = given(entry.key);
  if (value == nullptr || value->source == Source::shipped) return false;
  auto const usual = usual_.find(entry.key);
  return usual == usual_.end() ? entry.value != entry.preset : !same_value(*value, usual->second);
}

std::vector<std::string> Deck::stored_departures() const {
  std::vector<std::string> departures;
  for (Declared const& entry : declared_) {
    if (!departs_from_default(entry) || given(entry.key)->source != Source::stored) continue;
    departures.push_back(fmt::format("{} = {}", entry.key, entry.value));
    if (usual_.count(entry.key) == 0 && !entry.preset.empty())
      departures.back() += fmt::format(" (default {})", entry.preset);
  }
  return departures;
}

// A file that spells out every default, as `yoke init` does, gets no warnings.
void Deck::mark_unused(std::string const& key_or_table, std::string const& reason) {
  for (Declared const& entry : declared_) {
    if (entry.key != key_or_table && !lies_under(entry.key, key_or_table)) continue;
    std::string const start = entry.key + " has no effect";
    bool const known = std::any_of(warnings_.begin(), warnings_.end(), [&](auto const& earlier) {
      return earlier.rfind(start, 0) == 0;
    });
    if (!known && (was_set(entry.key) || departs_from_default(entry)))
      warnings_.push_back(fmt::format("{}, since {}.", start, reason));
  }
}

}  // namespace yoke::io
