#include <fmt/format.h>

#include <algorithm>

#include "edge_columns.hpp"
#include "io/text.hpp"
#include "name_collector.hpp"

namespace yoke::network {
namespace {

using io::Cells;
using Direction = EdgeColumns::Direction;

io::CsvReader table_of_names(std::string text, std::string const& origin) {
  io::CsvReader table(std::move(text), origin);
  table.take_hash_rows(true);
  return table;
}

class EdgeReader {
 public:
  EdgeReader(std::string text, std::string const& origin, WiringOptions const& options,
             io::MatrixLimits const& limits)
      : origin_(origin),
        table_(table_of_names(std::move(text), origin)),
        neurons_(options.neurons),
        is_undirected_(options.undirected),
        limits_(limits),
        columns_(table_, origin, options),
        start_(table_.place()) {}

  WiringFile read() {
    Names names = read_all();
    if (!hash_rows_.empty() && !names_start_with_hash(names)) {
      table_.take_hash_rows(false);
      names = read_all();
    }
    follow_directions();
    require_memory(names.count(), static_cast<double>(entries_.size()));
    warnings_.insert(warnings_.begin(), columns_.warnings.begin(), columns_.warnings.end());
    if (columns_.has_delays())
      return {{},
              std::move(names),
              warnings_,
              columns_.counts_synapses,
              std::move(entries_),
              std::move(delays_)};
    return {io::compress(names.count(), entries_), std::move(names), warnings_,
            columns_.counts_synapses};
  }

 private:
  struct HashRow {
    std::size_t entry, line;
    std::string name;
  };

  void require_memory(double rows, double entries) const {
    std::string const complaint = limits_.too_large(rows, entries);
    if (!complaint.empty()) table_.refuse(complaint);
  }

  Names read_all() {
    auto names = read_numbered();
    return names ? *std::move(names) : read_named();
  }

  // Decides whether rows like #a,b,1 are edges. They are comments if what follows each "#" is a
  // known neuron or (among numbered neurons) a number, and no other name starts with "#".
  bool names_start_with_hash(Names const& names) {
    std::vector<bool> is_hash_row(entries_.size());
    for (HashRow const& row : hash_rows_) is_hash_row[row.entry] = true;
    auto const is_hash_name = [&](int neuron) { return names[neuron][0] == '#'; };
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (is_hash_name(entries_[i].row) || (!is_hash_row[i] && is_hash_name(entries_[i].column)))
        return true;
    }
    bool const named = !std::all_of(hash_rows_.begin(), hash_rows_.end(), [&](HashRow const& row) {
      std::string const bare = row.name.substr(1);
      return names.find(bare) || (io::parse_whole_number(bare) && io::looks_numeric(names[0]));
    });
    warnings_.push_back(fmt::format(
        fmt::runtime(named ? "{}:{}: {} is taken as a neuron. To make such rows "
                             "comments ({} here), put a space after the #."
                           : "{}:{}: {} is taken as a comment. To make such rows "
                             "edges ({} here), put the name in quotes."),
        origin_, hash_rows_[0].line, io::excerpt(hash_rows_[0].name), hash_rows_.size()));
    return named;
  }

  void follow_directions() {
    if (std::all_of(directions_.begin(), directions_.end(),
                    [](Direction one) { return one == Direction::forward; }))
      return;
    std::map<Direction, std::vector<io::MatrixEntry>> sorted;
    for (std::size_t i = 0; i < entries_.size(); ++i) sorted[directions_[i]].push_back(entries_[i]);
    auto const& both_ways = sorted[Direction::both_ways];
    entries_ = sorted[Direction::forward];
    entries_.insert(entries_.end(), both_ways.begin(), both_ways.end());
    add_reverses(both_ways, both_ways, entries_);
    add_reverses(sorted[Direction::backward], sorted[Direction::forward], entries_);
  }

  // Stops early, and returns false, if neuron_of(cell) has no answer.
  template <class NeuronOf>
  bool read_entries(NeuronOf const& neuron_of) {
    entries_.clear();
    directions_.clear();
    delays_.clear();
    hash_rows_.clear();
    for (table_.return_to(start_); table_.next();) {
      Cells const& cells = table_.cells();
      if (cells.size() > columns_.width)
        table_.refuse(
            fmt::format("{} cells, where the table has {} columns", cells.size(), columns_.width));
      if (cells.size() <= std::max(columns_.source, columns_.target) ||
          cells[columns_.source].empty() || cells[columns_.target].empty()) {
        table_.refuse("an edge needs a source and a target");
      }
      std::optional<int> const source = neuron_of(cells[columns_.source]);
      std::optional<int> const target = neuron_of(cells[columns_.target]);
      if (!source || !target) return false;
      if (table_.is_hash_row()) hash_rows_.push_back({entries_.size(), table_.line(), cells[0]});
      entries_.push_back({*target, *source, columns_.weight(table_, limits_.largest_value)});
      directions_.push_back(columns_.direction(table_));
      if (columns_.has_delays()) delays_.push_back(columns_.delay(table_));
      if (columns_.has_delays() && (is_undirected_ || directions_.back() != Direction::forward))
        table_.refuse(
            "beside a column of delays, each connection needs a row of its own, from its source to "
            "its target");
      if (entries_.size() % (1U << 20U) == 0)
        require_memory(0, 2.0 * static_cast<double>(entries_.size()));
    }
    if (entries_.empty())
      table_.refuse("no edges: each is a row of source, target and perhaps weight");
    return true;
  }

  // Refuses a negative, fractional or NaN number, which is neither a name nor an index.
  void require_name_or_index(std::string const& cell) const {
    if (cell.find_first_not_of("0123456789") == std::string::npos ||
        io::parse_whole_number(cell) >= 0)
      return;
    if ((io::parse_number(cell) && io::lower_case(cell) != "inf") ||
        io::is_spreadsheet_error(cell)) {
      table_.refuse(fmt::format(
          "the neuron is {}; it must be a name, or a whole number from 0 with all its digits",
          io::excerpt(cell)));
    }
  }

  // Reads the neurons as indices. Returns nothing if they must be read as names, which includes
  // numbers far beyond the edge count, such as database ids.
  std::optional<Names> read_numbered() {
    std::int64_t lowest = io::SparseMatrix::max_rows;
    std::int64_t highest = 0;
    bool const numbers = read_entries([&](std::string const& cell) -> std::optional<int> {
      auto const index = io::parse_whole_number(cell);
      if (!index || *index < 0 || *index >= io::SparseMatrix::max_rows) return {};
      lowest = std::min(lowest, *index);
      highest = std::max(highest, *index);
      if (neurons_ > 0 && highest > neurons_ - (lowest == 0 ? 1 : 0)) {
        table_.refuse(
            fmt::format("neuron {} is out of range: network.neurons is {}", highest, neurons_));
      }
      return static_cast<int>(*index);
    });
    if (!numbers ||
        (neurons_ == 0 && highest > 4 * static_cast<std::int64_t>(entries_.size()) + 65536))
      return {};
    int const first = (neurons_ > 0 ? highest == neurons_ : lowest > 0) ? 1 : 0;
    for (auto& entry : entries_) {
      entry.row -= first;
      entry.column -= first;
    }
    return Names(neurons_ > 0 ? neurons_ : static_cast<int>(highest + 1 - first), first);
  }

  Names read_named() {
    NameCollector collector;
    read_entries([&](std::string const& cell) {
      // Only these cells can be a number or "NaN", so the others skip the slow check.
      if (cell[0] <= '9' || cell.size() == 3) require_name_or_index(cell);
      collector.add(cell);
      return std::optional(0);
    });
    auto [names, neurons, spellings] = collector.finish();
    for (std::size_t i = 0; i < entries_.size(); ++i)
      entries_[i] = {neurons[2 * i + 1], neurons[2 * i], entries_[i].value};
    if (spellings) {
      warnings_.push_back(
          fmt::format("{}: {} and {} are one neuron, since letter case does not matter.", origin_,
                      io::excerpt(spellings->first), io::excerpt(spellings->second)));
    }
    return std::move(names);
  }

  std::string origin_;
  io::CsvReader table_;
  int neurons_;
  bool is_undirected_;
  io::MatrixLimits limits_;
  EdgeColumns columns_;
  io::CsvReader::Place start_;
  std::vector<io::MatrixEntry> entries_;
  std::vector<Direction> directions_;  // One for each entry.
  std::vector<int> delays_;            // Likewise, if they are used.
  std::vector<HashRow> hash_rows_;
  std::vector<std::string> warnings_;
};

}  // namespace

WiringFile read_edge_list(std::string text, std::string const& origin, WiringOptions const& options,
                          io::MatrixLimits const& limits) {
  return EdgeReader(std::move(text), origin, options, limits).read();
}

}  // namespace yoke::network
