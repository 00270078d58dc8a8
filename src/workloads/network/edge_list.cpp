#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "name_collector.hpp"
#include "wiring_file.hpp"
#include "yoke/io/csv.hpp"
#include "yoke/io/text.hpp"

namespace yoke::network {
namespace {

using Cells = std::vector<std::string>;

// The first of `patterns` that a heading matches decides. Only its letters and digits count.
std::optional<std::size_t> column_of(Cells const& cells, std::vector<std::regex> const& patterns) {
  constexpr std::size_t longest_heading = 60;
  for (std::regex const& pattern : patterns) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      std::string heading = io::csv_heading(cells[column].substr(0, longest_heading));
      heading.erase(std::remove_if(heading.begin(), heading.end(),
                                   [](unsigned char c) { return std::isalnum(c) == 0; }),
                    heading.end());
      if (std::regex_match(heading, pattern)) return column;
    }
  }
  return {};
}

std::vector<std::regex> headings_of_end(std::string const& words, std::string const& number) {
  std::string const thing = "(neuron|node|cell|id|bodyid|rootid|ptrootid|name)";
  return {std::regex(thing + "?(" + words + ")" + thing + "{0,2}"), std::regex(thing + number)};
}

class EdgeReader {
 public:
  EdgeReader(std::string text, std::string const& origin, int neurons,
             io::MatrixLimits const& limits)
      : origin_(origin), table_(std::move(text), origin), neurons_(neurons), limits_(limits) {
    if (!find_header()) find_first_edge();
  }

  WiringFile read() {
    auto names = read_numbered();
    if (!names) names = read_named();
    if (auto const complaint =
            limits_.too_large(names->count(), static_cast<double>(entries_.size()));
        !complaint.empty()) {
      table_.refuse(complaint);
    }
    return {io::compress(names->count(), entries_), *std::move(names), warnings_};
  }

 private:
  static constexpr int most_title_rows = 100;

  bool find_header() {
    static auto const sources =
        headings_of_end("source|src|from|pre|presynaptic|origin|sender", "1");
    static auto const targets =
        headings_of_end("target|dst|dest|destination|to|post|postsynaptic|receiver", "2");
    static std::vector<std::regex> const weights = {
        std::regex("weights?|w"),
        std::regex(
            "(n|num|numberof)?(syn|synapses?|connections)(count)?|count|nbr|strength|value")};
    start_ = table_.place();
    for (int row = 0; row < most_title_rows && table_.next(); ++row) {
      Cells const header = table_.cells();
      auto const source = column_of(header, sources);
      auto const target = column_of(header, targets);
      // neuron1,neuron2,3 is an edge.
      if (!source || !target || std::any_of(header.begin(), header.end(), io::looks_numeric))
        continue;
      std::tie(source_, target_, weight_) =
          std::tuple(*source, *target, column_of(header, weights));
      width_ = header.size();
      start_ = table_.place();
      if (!weight_ && table_.next()) guess_weight(header);
      return true;
    }
    return false;
  }

  void guess_weight(Cells const& header) {
    for (std::size_t column = 0; column < std::min(width_, table_.cells().size()); ++column) {
      if (column == source_ || column == target_ || header[column].empty() ||
          !io::looks_numeric(table_.cells()[column]))
        continue;
      if (width_ == 3 && column == 2) {
        weight_ = column;
        return;
      }
      table_.refuse(fmt::format("is {} the weight? Head one column \"weight\", or take it out",
                                io::excerpt(header[column])));
    }
  }

  // Titles are the rows that have words where the later ones have numbers.
  void find_first_edge() {
    Cells model;
    table_.return_to(start_);
    for (int row = 0; row < most_title_rows && table_.next(); ++row) model = table_.cells();
    auto const is_title = [&](Cells const& cells) {
      auto const word_for_number = [&](std::size_t i) {
        return i < model.size() && i < cells.size() && io::looks_numeric(model[i]) &&
               !io::looks_numeric(cells[i]);
      };
      if (cells.size() == 1) return !io::looks_numeric(cells[0]);
      if (io::looks_numeric(cells[0])) return false;
      return model.size() > 2 && cells.size() > 2 ? word_for_number(2)
                                                  : word_for_number(0) && word_for_number(1);
    };
    for (table_.return_to(start_); table_.next() && is_title(table_.cells());
         start_ = table_.place()) {
      if (table_.cells().size() != model.size()) continue;
      warnings_.push_back(
          fmt::format("{}:{}: taken as a header, over source, target and perhaps weight.", origin_,
                      table_.line()));
    }
    width_ = std::max<std::size_t>(table_.cells().size(), 2);
    if (width_ > 3) table_.refuse("more than three columns: head them source, target and weight");
    if (width_ == 3) weight_ = 2;
  }

  // Stops early, and returns false, if neuron_of(cell) has no answer.
  template <class NeuronOf>
  bool read_entries(NeuronOf const& neuron_of) {
    entries_.clear();
    for (table_.return_to(start_); table_.next();) {
      Cells const& cells = table_.cells();
      if (cells.size() > width_)
        table_.refuse(
            fmt::format("{} cells, where the table has {} columns", cells.size(), width_));
      if (cells.size() <= std::max(source_, target_) || cells[source_].empty() ||
          cells[target_].empty()) {
        table_.refuse("an edge needs a source and a target");
      }
      std::optional<int> const source = neuron_of(cells[source_]);
      std::optional<int> const target = neuron_of(cells[target_]);
      if (!source || !target) return false;
      entries_.push_back(
          {*target, *source, weight_ ? table_.finite_number(*weight_, limits_.largest_value) : 1});
      if (entries_.size() % (1U << 20U) != 0) continue;
      if (auto const complaint = limits_.too_large(0, 2.0 * static_cast<double>(entries_.size()));
          !complaint.empty()) {
        table_.refuse(complaint);
      }
    }
    if (entries_.empty())
      table_.refuse("no edges: each is a row of source, target and perhaps weight");
    return true;
  }

  // A number that is negative, broken or NaN is neither.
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

  // Numbers far beyond the count of edges are a database's keys, and are read as names.
  std::optional<Names> read_numbered() {
    std::int64_t lowest = io::SparseMatrix::max_rows;
    std::int64_t highest = 0;
    bool const numbers = read_entries([&](std::string const& cell) -> std::optional<int> {
      auto const index = io::parse_whole_number(cell);
      if (!index || *index < 0) return {};
      lowest = std::min(lowest, *index);
      highest = std::max(highest, *index);
      if (neurons_ > 0 && highest > neurons_ - (lowest == 0 ? 1 : 0)) {
        table_.refuse(
            fmt::format("neuron {} is out of range: network.neurons is {}", highest, neurons_));
      }
      return *index < io::SparseMatrix::max_rows ? std::optional(static_cast<int>(*index))
                                                 : std::nullopt;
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
      if (cell[0] <= '9' || cell.size() == 3)
        require_name_or_index(cell);  // As numbers and NaN are.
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
  io::MatrixLimits limits_;
  io::CsvReader::Place start_;
  std::size_t source_ = 0, target_ = 1, width_ = 0;
  std::optional<std::size_t> weight_;
  std::vector<io::MatrixEntry> entries_;
  std::vector<std::string> warnings_;
};

}  // namespace

WiringFile read_edge_list(std::string text, std::string const& origin, int neurons,
                          io::MatrixLimits const& limits) {
  return EdgeReader(std::move(text), origin, neurons, limits).read();
}

}  // namespace yoke::network
