#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "yoke/core/error.hpp"
#include "yoke/io/files.hpp"

namespace yoke::io {

// The range that a value must lie in, both ends included.
template <class T>
struct Limits {
  T low, high;
};

// Whether a resumed run may give a key another value. The files of an `unread` key serve only to
// start a run, so they may be gone by then.
enum class OnResume { fixed, free, unread };

// A TOML input file. Reading a key also declares it: one call gives its default (`preset`), its
// limits and its help text. Keys are dotted ("evolve.population"), and neither keys nor choices are
// case-sensitive. Whatever parses text or reads a key throws InputError if the input is bad, with a
// message that says where the value came from.
class Deck {
 public:
  Deck() = default;

  // These parse TOML text, which `origin` names in messages, or a file of up to 1 MiB.
  Deck(std::string const& text, std::string origin);

  static Deck from_file(Path const& path);

  // Overrides a key. Takes "key=value", where the value is TOML or a bare word.
  void set(std::string const& assignment, std::string const& origin = "--set");

  // Each of these declares a key with its default, limits and help, and returns its value.
  std::int64_t integer(std::string const& key, std::int64_t preset, Limits<std::int64_t> limits,
                       std::string const& help, OnResume resume = OnResume::fixed);
  double real(std::string const& key, double preset, Limits<double> limits, std::string const& help,
              OnResume resume = OnResume::fixed);
  int count(std::string const& key, int preset, Limits<std::int64_t> limits,
            std::string const& help, OnResume resume = OnResume::fixed) {
    return static_cast<int>(integer(key, preset, limits, help, resume));
  }
  float single(std::string const& key, float preset, Limits<double> limits,
               std::string const& help) {
    return static_cast<float>(real(key, as_typed(preset), limits, help));
  }
  bool flag(std::string const& key, bool preset, std::string const& help,
            OnResume resume = OnResume::fixed);

  // These declare a key for a member of a struct: the member's value is the default, and the deck's
  // value replaces it. The same calls then serve check() for a struct that was filled in C++.
  template <class Number>
  void bind(std::string const& key, Number& member,
            Limits<std::conditional_t<std::is_integral_v<Number>, std::int64_t, double>> limits,
            std::string const& help, OnResume resume = OnResume::fixed) {
    if constexpr (std::is_integral_v<Number>) {
      member = static_cast<Number>(integer(key, member, limits, help, resume));
    } else {
      member = static_cast<Number>(real(key, as_typed(member), limits, help, resume));
    }
  }
  void bind(std::string const& key, bool& member, std::string const& help,
            OnResume resume = OnResume::fixed) {
    member = flag(key, member, help, resume);
  }
  // The deck may give one number, or a list of up to 1,000.
  void bind(std::string const& key, std::vector<double>& member, Limits<double> limits,
            std::string const& help);
  // `options` names the values of the enumeration in order.
  template <class Enum, class Names = std::vector<std::string>>
  void bind_choice(std::string const& key, Enum& member, Names const& options,
                   std::string const& help, OnResume resume = OnResume::fixed) {
    member = static_cast<Enum>(
        choice(key, static_cast<int>(member), {options.begin(), options.end()}, help, resume));
  }

  // Runs declare(deck, settings) with no keys given, so that each member is checked as its key
  // would be. Returns the settings with whatever that derives, or throws SettingError.
  template <class Settings>
  static Settings check(Settings settings) {
    Deck deck;
    deck.checks_struct_ = true;
    declare(deck, settings);
    deck.refuse_unknown_keys();
    return settings;
  }

  // Returns the index of the chosen option. Without a preset the key is required.
  int choice(std::string const& key, std::optional<int> preset,
             std::vector<std::string> const& options, std::string const& help,
             OnResume resume = OnResume::fixed);

  // Returns the key's one number, or its list of up to 1,000.
  std::vector<double> reals(std::string const& key, double preset, Limits<double> limits,
                            std::string const& help) {
    std::vector<double> values = {preset};
    bind(key, values, limits, help);
    return values;
  }

  // Returns the index of the chosen option, or a number. The default is the first option.
  std::variant<int, double> choice_or_real(std::string const& key,
                                           std::vector<std::string> const& options,
                                           Limits<double> limits, std::string const& help);

  // Returns the key's path or list of up to `most` paths, made absolute; none by default. Files may
  // move between a stop and a resume, so the workload should compare their contents instead.
  std::vector<Path> paths(std::string const& key, std::size_t most, std::string const& help,
                          OnResume resume = OnResume::free);

  // Returns the index of the chosen option, a number, or the path of an existing file. The default
  // is the first option, or the number 0 if there are no options.
  using Setting = std::variant<int, double, Path>;
  Setting setting(std::string const& key, std::vector<std::string> const& options,
                  Limits<double> limits, std::string const& help);

  // Returns the key's one value or list of values as strings. Each may be a string or a number.
  std::vector<std::string> words(std::string const& key, std::string const& help,
                                 std::vector<std::string> const& preset = {},
                                 OnResume resume = OnResume::fixed);

  // Returns a table of strings or numbers under user-chosen, lower-cased keys; empty by default.
  // The deck may instead list the values for the keys in `in_order`. It may change at a resume.
  std::map<std::string, std::string> mapping(std::string const& key, std::string const& help,
                                             std::vector<std::string> const& in_order = {});

  // Returns a list of exactly `count` numbers. If the preset is empty, the list may be empty too.
  std::vector<double> tuple(std::string const& key, std::size_t count,
                            std::vector<double> const& preset, Limits<double> limits,
                            std::string const& help);

  // Returns a list of [x, y] pairs; none by default.
  std::vector<std::array<double, 2>> pairs(std::string const& key, Limits<double> limits,
                                           std::string const& help);

  // Returns a name that the user chooses freely, in lower case; empty by default.
  std::string name(std::string const& key, std::string const& help);

  // Returns the NAME of each [table.NAME] in file order. Throws if there are more than `most`.
  [[nodiscard]] std::vector<std::string> tables(std::string const& table, std::size_t most) const;

  // Adds the values of `base` that this deck does not set, and orders the tables of `base` first.
  // Throws if `base` has a key outside `tables`.
  void inherit(Deck const& base, std::vector<std::string> const& tables);

  // These say whether the file has a key in or under the table, and whether set() gave the key.
  [[nodiscard]] bool file_has(std::string const& table) const;
  [[nodiscard]] bool was_set(std::string const& key) const {
    return has(key) && given(key)->source == Source::set;
  }

  // Drops the file's keys in or under the table, and keeps those from set().
  void forget(std::string const& table);

  // These make resolved() show another value for a declared key: TOML text, or a path.
  void restate(std::string const& key, std::string const& value);
  void restate_path(std::string const& key, Path const& path);

  // Returns the folder that the key's relative paths start from.
  [[nodiscard]] Path folder_of(std::string const& key) const {
    return std::filesystem::absolute((was_set(key) ? Path() : folder_) / ".").lexically_normal();
  }

  // Marks a deck that is only compared with another. Its files may be gone, so paths() gives none.
  void read_keys_only() { keys_only_ = true; }
  [[nodiscard]] bool keys_only() const { return keys_only_; }

  // Returns whether this deck sets the key. A value from a resumed run's stored deck doesn't count.
  [[nodiscard]] bool has(std::string const& key) const { return given_.count(key) > 0; }

  // Returns whether the key's value is a list, for a key that takes either a list or a path.
  [[nodiscard]] bool is_list(std::string const& key) const {
    return given(key) != nullptr && given(key)->list.has_value();
  }

  // These return the deck's own file, if any, and the input files that a resume will read again.
  [[nodiscard]] Path const& file() const { return file_; }
  [[nodiscard]] std::vector<Path> const& named_files() const { return named_files_; }

  // For a resume: keys that this deck does not set take their values from the run's stored deck.
  // `checkpoint` is empty if the run starts from its beginning.
  void resume(Deck stored, Path checkpoint);
  [[nodiscard]] Deck const* stored() const { return stored_.get(); }
  [[nodiscard]] Path const& checkpoint() const { return checkpoint_; }

  // Makes a key take its default, and not its stored value.
  void drop_stored(std::string const& key) { fallback_.erase(key); }

  // After resume(), inherits `tables` from the stored deck. A fresh run would inherit from `usual`.
  void inherit_stored(Deck const& usual, std::vector<std::string> const& tables);

  // Returns whether both decks give the key the same value, or neither sets it.
  [[nodiscard]] bool agrees_on(std::string const& key, Deck const& other) const;

  // Returns whether the key has its default value. The key must have been declared.
  [[nodiscard]] bool is_default(std::string const& key) const {
    return !departs_from_default(*declared(key));
  }

  // Lists as "key = value" each declared key that took a non-default value from the stored deck.
  [[nodiscard]] std::vector<std::string> stored_departures() const;

  // Notes that a declared key, or each key of a table, has no effect on this run. For each that the
  // user has changed, warnings() gains "KEY has no effect, since REASON."
  void mark_unused(std::string const& key_or_table, std::string const& reason);
  [[nodiscard]] std::vector<std::string> const& warnings() const { return warnings_; }

  // Drops `older` if `key` takes precedence: set() over the file, or either over the stored deck.
  void supersede(std::string const& key, std::string const& older);

  // For two keys that say the same thing: each supersedes the other.
  void alternatives(std::string const& one, std::string const& other);

  // Checks a key against others; `allowed` completes "it must be ...". A failure is thrown only by
  // refuse_unknown_keys(), because a misspelt key is the likelier cause.
  void require(bool met, std::string const& key, std::string const& allowed) {
    if (!met && !unmet_) unmet_ = {key, allowed};
  }

  // Call it once every key has been read. Throws for an undeclared key or a failed require().
  void refuse_unknown_keys() const;

  // These throw InputError for a key ("KEY is VALUE; it must be ALLOWED") or a table that does not
  // fit the rest of the deck. Within check(), refuse() throws SettingError instead.
  [[noreturn]] void refuse(std::string const& key, std::string const& allowed) const;

  [[noreturn]] void refuse_table(std::string const& table, std::string const& complaint) const;

  // These return every declared key with its value as TOML, without or with the help as comments.
  [[nodiscard]] std::string resolved() const;
  [[nodiscard]] std::string resolved_with_help() const;

  // Returns each key that the deck sets, with its value as TOML.
  [[nodiscard]] std::map<std::string, std::string> values() const;

  // Describes the first fixed key or user-named table in which `earlier` differs, if there is one.
  [[nodiscard]] std::optional<std::string> conflict_with(Deck const& earlier) const;

  // A value's source, lowest precedence first. Paths from set() start at the working directory.
  enum class Source { stored, shipped, file, set };

  // A value as the user wrote it. It holds monostate for a list, a table, a date or a time.
  struct Given {
    std::variant<std::monostate, std::int64_t, double, bool, std::string> value;
    std::string text;
    std::string origin;
    std::optional<std::vector<Given>> list = {};
    Source source = Source::file;
    std::optional<Path> folder = {};  // That of the file from which it was inherited.
  };

 private:
  struct Declared {
    std::string key, value, preset, help, allowed;  // The value and the preset are TOML.
    OnResume resume;
  };

  struct Heading {
    std::string table, origin;
  };

  static double as_typed(double value) { return value; }
  static double as_typed(float value);
  [[nodiscard]] std::string const& origin_of(std::string const& table) const;
  [[nodiscard]] Given const* given(std::string const& key) const;
  [[nodiscard]] Declared const* declared(std::string const& key) const;
  [[nodiscard]] bool departs_from_default(Declared const& entry) const;
  [[nodiscard]] std::string nearest_key(std::string const& unknown) const;
  [[nodiscard]] std::string print(bool with_help) const;

  std::string origin_ = "the deck";
  Path file_, folder_;
  bool keys_only_ = false;
  bool checks_struct_ = false;
  std::optional<std::pair<std::string, std::string>> unmet_;  // The first failure of require().
  std::map<std::string, Given> given_;
  std::vector<Heading> headings_;  // In the order in which they are written.
  std::vector<Declared> declared_;
  std::vector<Path> named_files_;
  std::vector<std::string> warnings_;

  std::shared_ptr<Deck const> stored_;
  Path checkpoint_;
  std::map<std::string, Given> fallback_;  // The stored deck's values.
  std::map<std::string, Given> usual_;     // The defaults that inherit_stored() was given.
};

}  // namespace yoke::io
