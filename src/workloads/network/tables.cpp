#include "tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <set>

#include "io/csv.hpp"
#include "io/text.hpp"

namespace yoke::network {
namespace {

float value_in(io::CsvReader const& table, std::size_t column) {
  return static_cast<float>(table.finite_number(column, FLT_MAX));
}

std::vector<float> values_in_order(io::CsvReader& table, std::optional<std::size_t> column,
                                   int neurons) {
  std::vector<float> values;
  bool const one_row = !column && table.at_last_row();
  do {
    if (!column && !one_row && table.cells().size() > 1)
      table.refuse("more cells than in the first row");
    for (std::size_t i = 0; i < (one_row ? table.cells().size() : 1); ++i) {
      values.push_back(value_in(table, column.value_or(i)));
    }
  } while (table.next());
  if (values.size() != static_cast<std::size_t>(neurons)) {
    table.refuse(fmt::format(
        "{} values for {} neurons. To give only some, head two columns neuron and value",
        values.size(), neurons));
  }
  return values;
}

// Detects whether the table counts from 0 or 1, if it holds both ends of 0..n-1 or of 1..n.
// Otherwise the wiring's numbering applies.
Names as_counted_in(io::CsvReader& table, std::size_t column, Names const& names) {
  bool at_end[2][2] = {};  // (first number, first or last neuron)
  do {
    auto const number = io::parse_whole_number(table.cell(column));
    for (int const first : {0, 1}) {
      at_end[first][0] |= number == first;
      at_end[first][1] |= number == first + names.count() - 1;
    }
  } while (table.next());
  int const other = 1 - names.first_number();
  return {names.count(), at_end[other][0] && at_end[other][1] ? other : names.first_number()};
}

struct ValueColumns {
  std::size_t neuron, value;
  std::optional<std::size_t> member;
};

std::vector<float> values_by_name(io::CsvReader& table, ValueColumns const& columns,
                                  Names const& names, int members) {
  std::vector<float> values(std::size_t{1} * names.count() * members);
  std::vector<bool> given(values.size());
  table.take_hash_rows(true);
  while (table.next()) {
    auto const neuron = names.find(table.cell(columns.neuron));
    if (table.is_hash_row() && (!neuron || columns.neuron > 0)) continue;
    if (!neuron) table.refuse(names.unknown(table.cell(columns.neuron)));
    auto const member = columns.member ? io::parse_whole_number(table.cell(*columns.member)) : 0;
    if (!member || *member < 0 || *member >= members) {
      table.refuse(fmt::format("the member must be a whole number from 0 to {}", members - 1));
    }
    std::size_t const at = std::size_t{1} * *neuron * members + *member;
    if (given[at])
      table.refuse(fmt::format("neuron {} has a value already", io::excerpt(names[*neuron])));
    given[at] = true;
    values[at] = value_in(table, columns.value);
  }
  return values;
}

bool counts_steps(std::string const& cell) {
  static std::set<std::string> const headings = {"", "step", "steps", "t", "time"};
  return headings.count(io::csv_heading(cell)) > 0;
}

void find_feed_header(io::CsvReader& table, Names const& names) {
  auto const is_neuron = [&](std::string const& cell) { return names.find(cell).has_value(); };
  // With numbered neurons the header looks like data, so the first row that names a neuron is
  // taken. Failing that, the header is the row of words just above the numbers.
  bool found = false;
  auto const score = [&](io::Cells const& cells) {
    if (found) return 0;
    bool const names_neuron =
        is_neuron(cells[0]) || (cells.size() > 1 && counts_steps(cells[0]) && is_neuron(cells[1]));
    bool const numeric = io::looks_numeric(cells[0]);
    found = names_neuron || numeric;
    if (numeric && !names_neuron && !table.header().empty()) return 0;
    return found ? 2 : int{cells.size() == table.last_cells().size()};
  };
  if (!table.find_table({score, [&](io::Cells const& /*cells*/) { return found; }}) ||
      table.header().empty())
    table.refuse("no header that names the input neurons");
}

// A time column is ignored, since a step has no duration, so its times must be evenly spaced.
void require_even_times(io::CsvReader const& table, std::vector<double>& times) {
  auto const time = io::parse_cell(table.cells()[0]);
  if (!time) return;
  times.push_back(*time);
  if (times.size() < 3) return;
  double const usual = (times.back() - times[0]) / static_cast<double>(times.size() - 1);
  if (usual > 0 && std::abs(*time - times[times.size() - 2] - usual) <= usual / 4) return;
  table.refuse(fmt::format(
      "the column {} does not rise evenly. Give it in whole steps, and head it \"step\"",
      io::excerpt(table.header()[0])));
}

// Steps count from 1, as in outputs.csv. A file that has both 0 and 1 counts from 0.
std::vector<std::int64_t> starts_of(std::vector<std::int64_t> steps) {
  bool const from_zero = steps[0] == 0 && (steps.size() == 1 || steps[1] == 1);
  for (std::int64_t& step : steps) step = std::max<std::int64_t>(step - (from_zero ? 0 : 1), 0);
  if (steps.back() + 1 == static_cast<std::int64_t>(steps.size())) steps.clear();
  return steps;
}

}  // namespace

std::vector<float> read_values(std::string text, std::string const& origin, Names const& names,
                               int batch) {
  io::CsvReader table(std::move(text), origin, {"neuron", "value", "bias", "start"});
  auto neuron = table.column("neuron");
  auto value = table.first_column({"value", "bias", "start"});
  auto const member = table.column("member");
  auto const start = table.place();
  table.take_hash_rows(neuron == 0U && !names.numbered());
  if (!table.next()) table.refuse("no values");
  bool const pairs = table.cells().size() == 2 && !(names.count() == 2 && table.at_last_row());
  if (!value && (neuron || pairs)) {
    if (table.cells().size() != 2) table.refuse("which column holds the values? Head it \"value\"");
    neuron = neuron.value_or(0);
    value = 1 - *neuron;
  }

  std::vector<float> values;
  if (neuron && value) {
    std::optional<Names> counted;
    if (names.numbered()) counted = as_counted_in(table, *neuron, names);
    table.return_to(start);
    values = values_by_name(table, {*neuron, *value, member}, counted ? *counted : names,
                            member ? batch : 1);
    if (member) return values;
  } else {
    values = values_in_order(table, value, names.count());
  }
  std::vector<float> for_all;
  for_all.reserve(values.size() * batch);
  for (float const one : values) for_all.insert(for_all.end(), batch, one);
  return for_all;
}

Feed read_feed(std::string text, std::string const& origin, Names const& names) {
  io::CsvReader table(std::move(text), origin);
  find_feed_header(table, names);
  auto const& header = table.header();
  std::size_t const first = !names.find(header[0]) && counts_steps(header[0]) ? 1 : 0;
  Feed feed;
  std::set<int> seen;
  for (std::size_t column = first; column < header.size(); ++column) {
    // A cell like 1.0 is not neuron 1 but an input value, in a file that lacks its header.
    bool const is_input = names.numbered() && header[column].find('.') != std::string::npos;
    auto const neuron = is_input ? std::nullopt : names.find(header[column]);
    if (!neuron)
      table.refuse(names.unknown(header[column]) + ". The header names the input neurons");
    if (!seen.insert(*neuron).second) {
      table.refuse(fmt::format("two columns feed neuron {}. The header names the input neurons",
                               io::excerpt(header[column])));
    }
    feed.neurons.push_back(*neuron);
  }
  if (feed.neurons.empty()) table.refuse("no header that names the input neurons");
  std::string const clock = first == 0 ? "" : io::csv_heading(header[0]);
  std::vector<std::int64_t> steps;
  std::vector<double> times;
  while (table.next()) {
    if (clock == "step" || clock == "steps") {
      auto const step = io::parse_whole_number(table.cell(0));
      if (!step || *step <= (steps.empty() ? -1 : steps.back()))
        table.refuse(io::excerpt(table.cell(0)) + " is no step: steps are whole numbers that rise");
      steps.push_back(*step);
    } else if (!clock.empty()) {
      require_even_times(table, times);
    }
    for (std::size_t column = first; column < header.size(); ++column)
      feed.values.push_back(value_in(table, column));
  }
  if (feed.values.empty()) table.refuse("no rows of inputs under the header");
  if (!steps.empty()) feed.starts = starts_of(std::move(steps));
  return feed;
}

}  // namespace yoke::network
