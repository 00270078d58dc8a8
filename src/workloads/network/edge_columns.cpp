#include "edge_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <utility>

#include "io/headings.hpp"
#include "io/text.hpp"

namespace yoke::network {
namespace {

using io::Cells;
using Patterns = std::vector<std::regex>;

std::string letters_and_digits(std::string text) {
  text.erase(std::remove_if(text.begin(), text.end(),
                            [](unsigned char c) { return std::isalnum(c) == 0; }),
             text.end());
  return text;
}

// Returns the column whose heading matches a pattern. Earlier patterns take priority.
std::optional<std::size_t> column_of(Cells const& cells, Patterns const& patterns) {
  constexpr std::size_t longest_heading = 60;
  for (std::regex const& pattern : patterns) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      std::string const heading = io::csv_heading(cells[column].substr(0, longest_heading));
      if (std::regex_match(letters_and_digits(heading), pattern)) return column;
    }
  }
  return {};
}

Patterns headings_of_end(std::string const& words, std::string const& number) {
  std::string const thing = "(neuron|node|cell|id|index|bodyid|rootid|ptrootid|name)";
  return {std::regex(thing + "?(" + words + ")" + thing + "{0,2}"), std::regex(thing + number)};
}

constexpr char const* synapse_counts =
    "(n|num|numberof)?(syn|synapses?|connections)(count)?|count|nbr|excitatoryxconnectivity";

Patterns const& usual_headings(std::string const& role) {
  static std::map<std::string, Patterns> const headings = {
      {"source", headings_of_end("source|src|from|pre|presynaptic|origin|sender", "1")},
      {"target", headings_of_end("target|dst|dest|destination|to|post|postsynaptic|receiver", "2")},
      {"weight",
       {std::regex("(syn|synaptic|synapse|edge|connection)?weights?|w"),
        std::regex(synapse_counts + std::string("|strength|value"))}},
      {"sign", {std::regex("(syn|synapse|edge)?(sign|polarity)")}},
      {"transmitter",
       {std::regex("(pre|top|predicted|consensus)?(nt|(neuro)?transmitter)(type)?")}},
      {"type", {std::regex("(syn|synapse|connection|edge)?(type|kind)")}},
      {"delay", {std::regex("(syn|synaptic|axonal|conduction)?(delays?|latency)(ms|s|steps)?")}}};
  return headings.at(role);
}

std::optional<std::size_t> column_for(std::string const& role, Cells const& header,
                                      WiringOptions const& options) {
  auto const chosen = options.columns.find(role);
  if (chosen == options.columns.end()) return column_of(header, usual_headings(role));
  if (chosen->second.empty()) return {};
  auto const named = io::find_heading(header, chosen->second);
  if (named.size() == 1) return named[0];
  auto const number = io::parse_whole_number(chosen->second).value_or(0);
  if (number < 1 || number > static_cast<std::int64_t>(header.size())) return {};
  return number - 1;
}

// Scores a row as a header: 2 if it names the source and target columns, 1 if it has words where
// the last row has numbers, and otherwise 0.
int header_score(Cells const& cells, Cells const& last, WiringOptions const& options) {
  // A row with a number is no header: neuron1,neuron2,3 is an edge.
  if (std::any_of(cells.begin(), cells.end(), io::looks_numeric)) return 0;
  auto const is_named = [&](char const* role) {
    auto const chosen = options.columns.find(role);
    return chosen == options.columns.end() ? column_of(cells, usual_headings(role)).has_value()
                                           : !io::find_heading(cells, chosen->second).empty();
  };
  if (is_named("source") && is_named("target")) return 2;
  return cells.size() == last.size() && cells.size() > 1 &&
                 std::any_of(last.begin() + (last.size() > 2 ? 2 : 0), last.end(),
                             io::looks_numeric) &&
                 (last.size() > 2 || std::all_of(last.begin(), last.end(), io::looks_numeric))
             ? 1
             : 0;
}

// Tells an edge from a title line, which has words where the last row has numbers.
bool is_edge(Cells const& cells, Cells const& last) {
  auto const word_for_number = [&](std::size_t i) {
    return i < last.size() && io::looks_numeric(last[i]) && !io::looks_numeric(cells[i]);
  };
  if (io::looks_numeric(cells[0])) return true;
  if (cells.size() == 1) return false;
  return last.size() > 2 && cells.size() > 2 ? !word_for_number(2)
                                             : !word_for_number(0) || !word_for_number(1);
}

std::string const& cell_or_empty(io::CsvReader const& table, std::size_t column) {
  static std::string const empty;
  return column < table.cells().size() ? table.cells()[column] : empty;
}

std::optional<double> sign_named(std::string const& word) {
  if (word == "+" || word == "e" || word == "exc" || word == "excitatory") return 1;
  if (word == "-" || word == "i" || word == "inh" || word == "inhibitory") return -1;
  return {};
}

bool is_electrical(std::string const& type) {
  return type.rfind("electr", 0) == 0 || type.rfind("gap", 0) == 0 || type == "ej" || type == "gj";
}

}  // namespace

EdgeColumns::EdgeColumns(io::CsvReader& table, std::string origin, WiringOptions const& options)
    : origin_(std::move(origin)), options_(options) {
  Cells const& last = table.last_cells();
  // A row of words below an edge is a faulty edge, not a header. A row below a full header is no
  // header either, even if its neurons have names like "pre".
  bool below_edge = false;
  auto const score = [&](Cells const& cells) {
    int const own = header_score(cells, last, options);
    return (below_edge && own == 1) || (own == 2 && table.header().size() == cells.size() &&
                                        header_score(table.header(), last, options) == 2)
               ? 0
               : own;
  };
  auto const is_data = [&](Cells const& cells) {
    bool const edge = is_edge(cells, last);
    below_edge = below_edge || (edge && cells.size() == last.size());
    return edge && (table.header().empty() || header_score(table.header(), last, options) == 2 ||
                    below_edge);
  };
  if (!table.find_table({score, is_data}))
    table.refuse("no edges: each is a row of source, target and perhaps weight");
  auto const start = table.place();
  if (table.header().empty()) {
    table.next();
    width = std::max<std::size_t>(table.cells().size(), 2);
    if (width > 3 && options.columns.empty()) {
      table.refuse(
          "more than three columns: head them source, target and weight, or give their "
          "numbers in network.columns");
    }
    assign(Cells(width), table);
    if (width == 3 && options.columns.count("weight") == 0 && source < 2 && target < 2 && !sign_ &&
        !transmitter_ && !type_ && !delay_)
      weight_ = 2;
  } else {
    width = table.header().size();
    assign(table.header(), table);
    check_unused_columns(table);
  }
  table.return_to(start);
}

void EdgeColumns::assign(Cells const& header, io::CsvReader const& table) {
  std::array<std::optional<std::size_t>, edge_roles.size()> found;
  for (std::size_t i = 0; i < found.size(); ++i) {
    found.at(i) = column_for(edge_roles.at(i), header, options_);
    auto const chosen = options_.columns.find(edge_roles.at(i));
    if (chosen == options_.columns.end() || found.at(i) || (chosen->second.empty() && i > 1))
      continue;
    table.refuse(fmt::format("network.columns gives {} as the {}, and the table has no such column",
                             io::excerpt(chosen->second), edge_roles.at(i)));
  }
  // A column that the user has chosen for one role is not also detected for another.
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (std::size_t j = 0; j < found.size(); ++j) {
      if (i == j || !found.at(i) || found.at(i) != found.at(j) ||
          options_.columns.count(edge_roles.at(j)) == 0)
        continue;
      if (options_.columns.count(edge_roles.at(i)) > 0)
        table.refuse(fmt::format("network.columns gives one column as the {} and as the {}",
                                 edge_roles.at(i), edge_roles.at(j)));
      found.at(i).reset();
    }
  }
  if ((!found[0] || !found[1]) && !table.header().empty()) {
    warnings.push_back(
        fmt::format("{}:{}: taken as a header, over the source and then the target. "
                    "network.columns names others.",
                    origin_, table.line()));
  }
  source = found[0].value_or(found[1] == 0U ? 1 : 0);
  target = found[1].value_or(source == 1 ? 0 : 1);
  std::tie(weight_, sign_, transmitter_, type_) = std::tie(found[2], found[3], found[4], found[5]);
  if (found[6] != weight_) delay_ = found[6];
  counts_synapses = weight_ && column_of({header[*weight_]}, {std::regex(synapse_counts)});
  if (!options_.signs.empty() && !transmitter_) {
    table.refuse(
        "network.signs needs a column of transmitters. Head it \"transmitter\", or name it "
        "in network.columns");
  }
}

void EdgeColumns::check_unused_columns(io::CsvReader& table) {
  Cells const& header = table.header();
  auto const unused = [&](std::size_t column, char const* consequence) {
    warnings.push_back(fmt::format("{}: the column {} is not used: {}.", origin_,
                                   io::excerpt(header[column]), consequence));
  };
  if (delay_ && !has_delays()) unused(*delay_, "every connection takes one step");
  static std::regex const other_unit(".*(delays?|latency)(in)?(s|secs?|seconds|us|steps|ticks)");
  if (std::string const heading =
          has_delays() ? letters_and_digits(io::lower_case(header[*delay_].substr(0, 60))) : "";
      std::regex_match(heading, other_unit) &&
      io::lower_case(header[*delay_]).find("delays") == std::string::npos)
    table.refuse(fmt::format("the column {} must be in ms", io::excerpt(header[*delay_])));
  if (transmitter_ && options_.signs.empty() && !sign_) {
    unused(*transmitter_,
           "no connection inhibits unless its weight is negative. Set network.signs, as in "
           "{gaba = -1, other = 1}");
  }
  if (transmitter_ && sign_) {
    unused(options_.signs.empty() ? *transmitter_ : *sign_,
           options_.signs.empty() ? "the signs come from their own column"
                                  : "the signs come from network.signs");
  }
  (options_.signs.empty() ? transmitter_ : sign_).reset();
  if (weight_ || options_.columns.count("weight") > 0 || !table.next()) return;
  for (std::size_t column = 0; column < std::min(width, table.cells().size()); ++column) {
    bool const has_role = column == source || column == target || column == delay_ ||
                          column == column_for("sign", header, options_) || column == type_ ||
                          column == transmitter_;
    if (has_role || header[column].empty() || !io::looks_numeric(table.cells()[column])) continue;
    table.refuse(fmt::format(
        "is {0} the weight? Set network.columns.weight to {0} if it is, and otherwise to \"\"",
        io::excerpt(header[column])));
  }
}

double EdgeColumns::transmitter_sign(io::CsvReader const& table) const {
  std::string const& name = cell_or_empty(table, *transmitter_);
  for (std::string const& key : {io::lower_case(name), std::string("other")}) {
    if (auto const sign = options_.signs.find(key); sign != options_.signs.end())
      return sign->second;
  }
  table.refuse(
      fmt::format("network.signs has neither the transmitter {} nor \"other\"", io::excerpt(name)));
}

double EdgeColumns::weight(io::CsvReader const& table, double largest) const {
  double const size = weight_ ? table.finite_number(*weight_, largest) : 1;
  if (!sign_ && !transmitter_ && !type_) return size;
  if (sign_) {
    auto const named = sign_named(io::lower_case(table.cell(*sign_)));
    return size * (named ? *named : table.finite_number(*sign_, largest));
  }
  std::string const type = type_ ? io::lower_case(cell_or_empty(table, *type_)) : "";
  // A gap junction has no transmitter, whatever its neuron's may be.
  if (transmitter_) return is_electrical(type) ? size : size * transmitter_sign(table);
  auto const named = type.size() > 1 ? sign_named(type) : std::nullopt;
  return named ? *named * std::abs(size) : size;
}

int EdgeColumns::delay(io::CsvReader const& table) const {
  double const milliseconds = table.finite_number(*delay_, 1e30);
  auto const steps = delay_in_steps(milliseconds, options_.step);
  if (!steps) {
    table.refuse(fmt::format("the delay is {} ms; it must be from one step, {} ms, to {} steps",
                             milliseconds, options_.step, longest_delay));
  }
  return *steps;
}

// S, Sp, R, Rp, EJ and NMJ are WormAtlas's codes. R is an S synapse listed from the receiving side.
EdgeColumns::Direction EdgeColumns::direction(io::CsvReader const& table) {
  if (!type_) return Direction::forward;
  std::string const type = io::lower_case(cell_or_empty(table, *type_));
  if (is_electrical(type)) return Direction::both_ways;
  if (type == "r" || type == "rp" || type == "receive") return Direction::backward;
  bool const known = type.empty() || type.rfind("chem", 0) == 0 || type == "s" || type == "sp" ||
                     type == "send" || type == "nmj" || (type.size() > 1 && sign_named(type));
  if (!known && !std::exchange(warned_of_type_, true)) {
    warnings.push_back(fmt::format(
        "{}:{}: the type {} is not known, and is taken for a chemical synapse, which goes one way.",
        origin_, table.line(), io::excerpt(table.cells()[*type_])));
  }
  return Direction::forward;
}

}  // namespace yoke::network
