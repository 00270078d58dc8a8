#include <fmt/format.h>
#include <fmt/ranges.h>

// toml++ asserts that a table's heading is sound just before it reports that it is not. With NDEBUG
// it would have Clang assume so.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <algorithm>
#include <sstream>
#include <utility>

#include "key_names.hpp"
#include "text.hpp"
#include "yoke/io/deck.hpp"

namespace yoke::io {
namespace {

constexpr std::size_t max_deck_bytes = 1 << 20;
constexpr std::size_t max_dots_in_line = 1000;

Deck::Given given_by(toml::node const& node, std::string origin) {
  Deck::Given given{{}, node.is_array() ? "a list" : "a table, date or time", std::move(origin)};
  node.visit([&](auto const& item) {
    using Item = std::decay_t<decltype(item)>;
    if constexpr (toml::is_string<Item>) {
      given.value = *item;
      given.text = "the text " + excerpt(*item);
    } else if constexpr (toml::is_number<Item> || toml::is_boolean<Item>) {
      given.value = *item;
      given.text = fmt::format("{}", *item);
    } else if constexpr (toml::is_array<Item>) {
      given.list.emplace();
      for (toml::node const& entry : item) given.list->push_back(given_by(entry, given.origin));
      if (item.is_array_of_tables()) given.text = "a list of tables";
    }
  });
  return given;
}

// toml++ recurses once for each part of a dotted key, with no limit of its own.
toml::table parse(std::string const& text, std::string const& origin) {
  int number = 0;
  for (std::string_view const line : split(text, "\n")) {
    ++number;
    if (static_cast<std::size_t>(std::count(line.begin(), line.end(), '.')) > max_dots_in_line) {
      throw InputError(
          fmt::format("{}:{}: more than {} dots in a line", origin, number, max_dots_in_line));
    }
  }
  return toml::parse(text);
}

std::string literal(std::string const& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string toml_of(Deck::Given const& given) {
  if (auto const* const text = std::get_if<std::string>(&given.value)) return literal(*text);
  if (!given.list) return given.text;
  std::vector<std::string> items(given.list->size());
  std::transform(given.list->begin(), given.list->end(), items.begin(), toml_of);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

}  // namespace

Deck::Deck(std::string const& text, std::string origin) : origin_(std::move(origin)) {
  toml::table root;
  try {
    root = parse(text, origin_);
  } catch (toml::parse_error const& error) {
    auto const lines = split(text, "\n");
    std::size_t const number = std::clamp<std::size_t>(error.source().begin.line, 1, lines.size());
    throw InputError(fmt::format("{}:{}: {} is not TOML (UTF-8, with text in quotes): {}", origin_,
                                 number, excerpt(trim(lines[number - 1])), error.description()));
  }
  std::vector<std::pair<std::string, toml::table const*>> tables = {{"", &root}};
  std::multimap<toml::source_position, std::string> headings;
  while (!tables.empty()) {
    auto const [prefix, table] = tables.back();
    tables.pop_back();
    for (auto const& [name, node] : *table) {
      std::string const key = prefix + lower_case(name.str());
      if (node.is_table()) {
        tables.emplace_back(key + ".", node.as_table());
        headings.emplace(node.source().begin, key);
        continue;
      }
      std::string const place = fmt::format("{}:{}", origin_, node.source().begin.line);
      auto const [entry, fresh] = given_.emplace(key, given_by(node, place));
      if (!fresh) {
        throw InputError(
            fmt::format("{}: {} is also set at {}", place, excerpt(key), entry->second.origin));
      }
    }
  }
  for (auto const& [position, table] : headings)
    headings_.push_back({table, fmt::format("{}:{}", origin_, position.line)});
}

Deck Deck::from_file(Path const& path) {
  Deck deck(read_text(path, max_deck_bytes), path.string());
  deck.file_ = path;
  deck.folder_ = path.parent_path();
  return deck;
}

void Deck::set(std::string const& assignment, std::string const& origin) {
  std::size_t const equals = assignment.find('=');
  if (equals == std::string::npos) {
    throw InputError(fmt::format("{} {}: expected key=value", origin, excerpt(assignment)));
  }
  std::string const text(trim(assignment.substr(equals + 1)));
  toml::table parsed;
  try {
    parsed = parse("value = " + text, origin);
  } catch (toml::parse_error const&) {
    parsed.clear();
  }
  if (parsed.size() != 1) parsed.insert_or_assign("value", text);
  std::string const key = lower_case(trim(assignment.substr(0, equals)));
  if (key.find('.') != std::string::npos)
    headings_.push_back({key.substr(0, key.rfind('.')), origin});
  auto const put = [&](std::string const& name, toml::node const& node) {
    Given& entry = given_[name] = given_by(node, origin);
    entry.source = Source::set;
  };
  auto const* const table = parsed.get("value")->as_table();
  if (table == nullptr) return put(key, *parsed.get("value"));
  headings_.push_back({key, origin});
  for (auto const& [name, node] : *table) put(key + '.' + lower_case(name.str()), node);
}

std::vector<Path> Deck::paths(std::string const& key, std::size_t most, std::string const& help,
                              OnResume resume) {
  std::string const allowed =
      most == 1 ? "a path in quotes" : "a path in quotes, or a list of them";
  std::vector<Path> found;
  std::vector<std::string> quoted;
  if (Given const* const entry = given(key)) {
    for (Given const& item : entry->list.value_or(std::vector{*entry})) {
      auto const* const text = std::get_if<std::string>(&item.value);
      if (text == nullptr || found.size() == most) refuse(key, allowed);
      if (text->empty()) continue;
      Path const folder = was_set(key) ? Path() : entry->folder.value_or(folder_);
      found.push_back(std::filesystem::absolute(folder / *text));
      quoted.push_back(literal(found.back().string()));
    }
  }
  if (quoted.empty()) quoted = {R"("")"};
  std::string const value =
      quoted.size() == 1 ? quoted[0] : fmt::format("[\n  {}\n]", fmt::join(quoted, ",\n  "));
  declared_.push_back({key, value, literal(""), help, allowed, resume});
  if (resume != OnResume::unread)
    named_files_.insert(named_files_.end(), found.begin(), found.end());
  if (keys_only_ || (resume == OnResume::unread && !checkpoint_.empty())) found.clear();
  return found;
}

std::map<std::string, std::string> Deck::values() const {
  std::map<std::string, std::string> texts;
  for (auto const& [key, entry] : given_) texts[key] = toml_of(entry);
  return texts;
}

void Deck::restate_path(std::string const& key, Path const& path) {
  restate(key, literal(path.string()));
}

std::string Deck::name(std::string const& key, std::string const& help) {
  std::string const allowed = "a name in quotes";
  std::string value;
  if (Given const* const entry = given(key)) {
    auto const* const text = std::get_if<std::string>(&entry->value);
    if (text == nullptr && !std::holds_alternative<std::int64_t>(entry->value))
      refuse(key, allowed);
    value = text != nullptr ? lower_case(trim(*text)) : entry->text;
  }
  declared_.push_back({key, literal(value), literal(""), help, allowed, OnResume::fixed});
  return value;
}

std::vector<std::string> Deck::words(std::string const& key, std::string const& help,
                                     std::vector<std::string> const& preset, OnResume resume) {
  std::string const allowed = "a number or a text in quotes, or a list of them";
  std::vector<std::string> found = preset;
  std::vector<std::string> literals(preset.size());
  std::transform(preset.begin(), preset.end(), literals.begin(), literal);
  auto const list = [&] { return fmt::format("[{}]", fmt::join(literals, ", ")); };
  std::string const usual = list();
  if (Given const* const entry = given(key)) {
    found.clear();
    literals.clear();
    for (Given const& item : entry->list.value_or(std::vector{*entry})) {
      auto const* const text = std::get_if<std::string>(&item.value);
      if (text == nullptr && !parse_number(item.text)) refuse(key, allowed);
      found.push_back(text != nullptr ? *text : item.text);
      literals.push_back(text != nullptr ? literal(*text) : item.text);
    }
  }
  declared_.push_back({key, list(), usual, help, allowed, resume});
  return found;
}

std::map<std::string, std::string> Deck::mapping(std::string const& key, std::string const& help,
                                                 std::vector<std::string> const& in_order) {
  std::string const allowed =
      "a table of numbers or of texts in quotes" +
      (in_order.empty() ? "" : fmt::format(", or a list for {}", fmt::join(in_order, ", ")));
  std::map<std::string, Given> entries;
  if (has(key)) {
    auto const list = given(key)->list;
    if (!list || list->size() > in_order.size()) refuse(key, allowed);
    for (std::size_t i = 0; i < list->size(); ++i) entries[in_order[i]] = (*list)[i];
  }
  for (auto* const values : {&given_, &fallback_}) {
    if (values == &fallback_ && has(key)) break;
    for (auto entry = values->lower_bound(key + '.');
         entry != values->end() && lies_under(entry->first, key); entry = values->erase(entry)) {
      entries[entry->first.substr(key.size() + 1)] = entry->second;
      // The table as a whole gets an entry too, so that refuse() can say where it was given.
      given_[key] = {{}, "a table", entry->second.origin, {}, entry->second.source};
    }
  }
  std::map<std::string, std::string> texts;
  std::vector<std::string> parts;
  for (auto const& [name, item] : entries) {
    auto const* const text = std::get_if<std::string>(&item.value);
    if (text == nullptr && !parse_number(item.text)) refuse(key, allowed);
    texts[name] = text != nullptr ? *text : item.text;
    parts.push_back(literal(name) + " = " + (text != nullptr ? literal(*text) : item.text));
  }
  declared_.push_back(
      {key, fmt::format("{{{}}}", fmt::join(parts, ", ")), "{}", help, allowed, OnResume::free});
  return texts;
}

}  // namespace yoke::io
