#include "compare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "folder.hpp"
#include "io/signed_file.hpp"
#include "io/text.hpp"
#include "overlay.hpp"

namespace yoke::run {
namespace {

struct Run {
  explicit Run(io::Path const& folder)
      : name(folder.string()),
        summary(read_summary(folder)),
        history(io::read_text(folder / file::history, 1U << 30U)),
        lines(io::split(io::trim(history), "\n")) {}

  [[nodiscard]] std::vector<std::string_view> cells(std::size_t line) const {
    return io::split(io::trim(lines[line]), ",");
  }

  [[nodiscard]] std::string timing() {
    return fmt::format("{}: {:.3f} s, backend {}, threads {}\n", name,
                       summary["seconds"].get<double>(), summary["backend"].dump(),
                       summary["threads"].dump());
  }

  std::string name;
  Json summary;
  std::string history;
  std::vector<std::string_view> lines;
};

// Describes the first difference between the histories, or returns an empty string.
std::string first_difference(Run const& a, Run const& b) {
  auto const header = a.cells(0);
  if (header != b.cells(0)) return "history.csv has other columns";
  std::size_t const shared = std::min(a.lines.size(), b.lines.size());
  for (std::size_t row = 1; row < shared; ++row) {
    auto const left = a.cells(row);
    auto const right = b.cells(row);
    if (left == right) continue;
    std::string const place = fmt::format("history.csv first differs in row {} ({} {}, line {})",
                                          row, header[0], left[0], row + 1);
    if (left.size() != header.size() || right.size() != header.size()) {
      return place + ": a value is missing";
    }
    auto const column = std::mismatch(left.begin(), left.end(), right.begin()).first - left.begin();
    return fmt::format("{}: {} is {} against {}", place, header[column], left[column],
                       right[column]);
  }
  if (a.lines.size() == b.lines.size()) return {};
  return fmt::format("history.csv first differs in row {} (line {}), which only {} has", shared,
                     shared + 1, a.lines.size() > shared ? a.name : b.name);
}

using Values = std::map<std::string, std::string>;

Values values_in(io::Path const& folder) {
  if (!exists(folder / file::deck))
    throw InputError(folder.string() + " holds no run: it has no deck.toml");
  return io::Deck::from_file(folder / file::deck).values();
}

bool has_table(Values const& deck, std::string const& table) {
  auto const next = deck.lower_bound(table + '.');
  return next != deck.end() && next->first.rfind(table + '.', 0) == 0;
}

// Returns, for each deck, its values of the keys on which not all agree. A table that some lack,
// such as a body, stands for its keys as long as the others agree on those.
std::vector<Json> differences(std::vector<Values> const& decks) {
  std::set<std::string> keys;
  for (Values const& deck : decks) {
    for (auto const& entry : deck) keys.insert(entry.first);
  }
  std::vector<Json> own(decks.size(), Json::object());
  for (std::string const& key : keys) {
    std::string const table = key.substr(0, key.rfind('.'));
    auto const lacks_table = [&](Values const& deck) {
      return table != key && !has_table(deck, table);
    };
    auto const value_in = [&](Values const& deck) {
      return deck.count(key) > 0 ? deck.at(key) : "(none)";
    };
    bool const some_lack = std::any_of(decks.begin(), decks.end(), lacks_table);
    std::set<std::string> values;
    for (std::size_t i = 0; i < decks.size(); ++i) {
      if (some_lack) own[i]['[' + table + ']'] = lacks_table(decks[i]) ? "(none)" : "present";
      if (!lacks_table(decks[i])) values.insert(value_in(decks[i]));
    }
    for (std::size_t i = 0; values.size() > 1 && i < decks.size(); ++i)
      own[i][key] = value_in(decks[i]);
  }
  return own;
}

}  // namespace

void write_comparison(std::vector<io::Path> const& folders, io::Path const& page) {
  std::vector<Values> decks(folders.size());
  std::transform(folders.begin(), folders.end(), decks.begin(), values_in);
  auto const keys = differences(decks);
  Overlay overlay;
  overlay.title = "yoke compare";
  overlay.headline = keys[0].empty() ? fmt::format("The {} runs have the same deck.", keys.size())
                                     : fmt::format("The {} runs differ in {} of their keys.",
                                                   keys.size(), keys[0].size());
  for (std::size_t i = 0; i < folders.size(); ++i) {
    bool const finished = exists(folders[i] / file::summary);
    Json const summary = finished ? read_summary(folders[i]) : Json();
    Json results = scalar_results(summary);
    if (finished) results["digest"] = summary["digest"];
    std::string const name = folders[i].string();
    overlay.runs.push_back(
        {name, folders[i], keys[i], results, finished ? "" : "it has not finished"});
    overlay.groups.push_back({name, keys[i], {i}});
  }
  io::replace_own_file(page, io::with_signature(overlay.page(), io::markup_comment),
                       "Give --report a new name");
  fmt::print("{}\n", overlay.headline);
  for (auto const& entry : keys[0].items()) {
    std::vector<std::string> values;
    values.reserve(keys.size());
    for (Json const& own : keys) values.push_back(own[entry.key()]);
    fmt::print("  {}: {}\n", entry.key(), fmt::join(values, " | "));
  }
  fmt::print("Report: {}\n", page.string());
}

bool compare(io::Path const& first, io::Path const& second) {
  Run a(first);
  Run b(second);
  std::string const digest = a.summary["digest"];
  std::string const other_digest = b.summary["digest"];
  std::string const difference = first_difference(a, b);

  bool const agree = digest == other_digest && difference.empty();
  std::string const verdict =
      agree ? fmt::format("The results agree: digest {}\n", digest)
            : fmt::format("The results differ: digests {} and {}\n{}\n", digest, other_digest,
                          difference.empty()
                              ? "history.csv is the same: the difference comes after it"
                              : difference);
  fmt::print("{}{}{}Speed ratio: {} is {:.2f} times as fast as {}\n", verdict, a.timing(),
             b.timing(), b.name,
             a.summary["seconds"].get<double>() / b.summary["seconds"].get<double>(), a.name);
  return agree;
}

}  // namespace yoke::run
