// Converts a key's value to the type that a workload asks for.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "key_names.hpp"
#include "pairs_text.hpp"
#include "text.hpp"
#include "yoke/io/deck.hpp"

namespace yoke::io {
namespace {

// 5e6 is how people write five million.
std::optional<std::int64_t> whole_number(Deck::Given const& given) {
  if (auto const* const whole = std::get_if<std::int64_t>(&given.value)) return *whole;
  auto const* const real = std::get_if<double>(&given.value);
  if (real == nullptr || *real != std::floor(*real) || std::abs(*real) > 0x1p53) return {};
  return static_cast<std::int64_t>(*real);
}

std::optional<double> real_number(Deck::Given const& given) {
  if (auto const* const real = std::get_if<double>(&given.value)) return *real;
  auto const* const whole = std::get_if<std::int64_t>(&given.value);
  if (whole == nullptr) return {};
  return static_cast<double>(*whole);
}

std::string word(Deck::Given const& given) {
  auto const* const text = std::get_if<std::string>(&given.value);
  return text == nullptr ? given.text : lower_case(trim(*text));
}

template <class T>
bool within(std::optional<T> value, Limits<T> limits) {
  return value && *value >= limits.low && *value <= limits.high;
}

std::optional<std::vector<double>> numbers_of(Deck::Given const& given, Limits<double> limits) {
  if (!given.list) return {};
  std::vector<double> numbers;
  for (Deck::Given const& item : *given.list) {
    if (!within(real_number(item), limits)) return {};
    numbers.push_back(*real_number(item));
  }
  return numbers;
}

template <class T>
std::string describe(char const* kind, Limits<T> limits) {
  if (limits.high < std::numeric_limits<T>::max()) {
    return fmt::format("{} from {} to {}", kind, limits.low, limits.high);
  }
  if (limits.low <= std::numeric_limits<T>::lowest()) return kind;
  return fmt::format("{}, {} or more", kind, limits.low);
}

}  // namespace

std::int64_t Deck::integer(std::string const& key, std::int64_t preset, Limits<std::int64_t> limits,
                           std::string const& help, OnResume resume) {
  std::string const allowed = describe("a whole number", limits);
  auto const value = given(key) != nullptr ? whole_number(*given(key)) : preset;
  declared_.push_back(
      {key, std::to_string(value.value_or(0)), std::to_string(preset), help, allowed, resume});
  if (!within(value, limits)) refuse(key, allowed);
  return *value;
}

double Deck::real(std::string const& key, double preset, Limits<double> limits,
                  std::string const& help, OnResume resume) {
  std::string const allowed = describe("a number", limits);
  auto const value = given(key) != nullptr ? real_number(*given(key)) : preset;
  declared_.push_back(
      {key, fmt::to_string(value.value_or(0)), fmt::to_string(preset), help, allowed, resume});
  if (!within(value, limits)) refuse(key, allowed);
  return *value;
}

// A float goes through its shortest digits, so that the deck shows 0.1 and not 0.100000001.
double Deck::as_typed(float value) {
  return parse_number(fmt::to_string(value)).value_or(double{value});
}

bool Deck::flag(std::string const& key, bool preset, std::string const& help, OnResume resume) {
  std::string const allowed = "true or false";
  std::string const value = given(key) != nullptr ? word(*given(key)) : fmt::to_string(preset);
  if (value != "true" && value != "false") refuse(key, allowed);
  declared_.push_back({key, value, fmt::to_string(preset), help, allowed, resume});
  return value == "true";
}

int Deck::choice(std::string const& key, std::optional<int> preset,
                 std::vector<std::string> const& options, std::string const& help,
                 OnResume resume) {
  std::string const allowed = fmt::format("\"{}\"", fmt::join(options, "\" or \""));
  if (given(key) == nullptr && !preset) {
    std::string hint;
    for (auto const& [other, entry] : given_) {
      bool const near = table_of(key).empty() || table_of(key) == table_of(other);
      if (near && nearest(name_of(other), {name_of(key)}, 2)) {
        hint = fmt::format(" ({} has {})", entry.origin, excerpt(other));
      }
    }
    throw InputError(fmt::format("{}: {} is missing{}; it must be {}",
                                 origin_of(key.substr(0, key.rfind('.'))), key, hint, allowed));
  }
  std::string const value = given(key) != nullptr ? word(*given(key)) : options.at(*preset);
  auto const chosen = std::find(options.begin(), options.end(), value);
  if (chosen == options.end()) refuse(key, allowed);
  std::string const usual = preset ? '"' + options.at(*preset) + '"' : "";
  declared_.push_back({key, '"' + value + '"', usual, help, allowed, resume});
  return static_cast<int>(chosen - options.begin());
}

void Deck::bind(std::string const& key, std::vector<double>& member, Limits<double> limits,
                std::string const& help) {
  constexpr std::size_t longest_list = 1000;
  std::string const allowed =
      fmt::format("{}, or a list of 1 to {} such", describe("a number", limits), longest_list);
  auto const text = [&] {
    std::string const items = fmt::to_string(fmt::join(member, ", "));
    return member.size() == 1 ? items : '[' + items + ']';
  };
  std::string const preset = text();
  if (Given const* const entry = given(key)) {
    member.clear();
    for (Given const& item : entry->list.value_or(std::vector{*entry})) {
      auto const value = real_number(item);
      if (!within(value, limits)) refuse(key, allowed + (entry->list ? ", not " + item.text : ""));
      member.push_back(*value);
    }
    if (member.size() > longest_list) refuse(key, allowed);
  }
  declared_.push_back({key, text(), preset, help, allowed, OnResume::fixed});
  auto const is_allowed = [&](double value) { return within(std::optional(value), limits); };
  if (member.empty() || !std::all_of(member.begin(), member.end(), is_allowed))
    refuse(key, allowed);
}

std::vector<double> Deck::tuple(std::string const& key, std::size_t count,
                                std::vector<double> const& preset, Limits<double> limits,
                                std::string const& help) {
  std::string const allowed =
      fmt::format("a list of {}, each {}{}", count, describe("a number", limits),
                  preset.empty() ? ", or []" : "");
  std::vector<double> values = preset;
  if (Given const* const entry = given(key)) {
    auto const found = numbers_of(*entry, limits);
    if (!found || (found->size() != count && found->size() != preset.size())) refuse(key, allowed);
    values = *found;
  }
  declared_.push_back({key, fmt::format("[{}]", fmt::join(values, ", ")),
                       fmt::format("[{}]", fmt::join(preset, ", ")), help, allowed,
                       OnResume::fixed});
  return values;
}

std::vector<std::array<double, 2>> Deck::pairs(std::string const& key, Limits<double> limits,
                                               std::string const& help) {
  std::string const allowed = "a list of [x, y], each " + describe("a number", limits);
  std::vector<std::array<double, 2>> values;
  if (Given const* const entry = given(key)) {
    if (!entry->list) refuse(key, allowed);
    for (Given const& item : *entry->list) {
      auto const pair = numbers_of(item, limits);
      if (!pair || pair->size() != 2) refuse(key, allowed);
      values.push_back({pair->front(), pair->back()});
    }
  }
  declared_.push_back({key, pairs_text(values), "[]", help, allowed, OnResume::fixed});
  return values;
}

std::variant<int, double> Deck::choice_or_real(std::string const& key,
                                               std::vector<std::string> const& options,
                                               Limits<double> limits, std::string const& help) {
  std::string const allowed =
      fmt::format("\"{}\" or {}", fmt::join(options, "\", \""), describe("a number", limits));
  Given const* const entry = given(key);
  if (entry != nullptr && within(real_number(*entry), limits)) {
    double const number = real(key, 0, limits, help);
    declared_.back().preset = '"' + options.at(0) + '"';
    declared_.back().allowed = allowed;
    return number;
  }
  if (entry != nullptr && std::count(options.begin(), options.end(), word(*entry)) == 0) {
    refuse(key, allowed);
  }
  int const chosen = choice(key, 0, options, help);
  declared_.back().allowed = allowed;
  return chosen;
}

Deck::Setting Deck::setting(std::string const& key, std::vector<std::string> const& options,
                            Limits<double> limits, std::string const& help) {
  std::string allowed = "a number, or the path of a file";
  for (auto const& option : options) allowed.insert(0, fmt::format("\"{}\", ", option));
  Given const* const entry = given(key);
  Setting value;
  if (entry == nullptr ? options.empty() : within(real_number(*entry), limits)) {
    value = real(key, 0, limits, help);
  } else if (entry == nullptr || std::count(options.begin(), options.end(), word(*entry)) > 0) {
    value = choice(key, 0, options, help);
  } else {
    if (!std::holds_alternative<std::string>(entry->value)) refuse(key, allowed);
    auto const found = paths(key, 1, help);
    if (!keys_only_ && (found.empty() || !exists(found[0]))) refuse(key, allowed + " that exists");
    value = keys_only_ ? Path() : found[0];
  }
  declared_.back().preset = options.empty() ? "0" : '"' + options[0] + '"';
  declared_.back().allowed = allowed;
  return value;
}

}  // namespace yoke::io
