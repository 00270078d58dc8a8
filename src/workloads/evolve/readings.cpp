#include "readings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "yoke/core/error.hpp"
#include "yoke/io/csv.hpp"
#include "yoke/io/text.hpp"

namespace yoke::evolve {
namespace {

constexpr std::size_t most_file_bytes = std::size_t{1} << 30;
constexpr std::size_t most_columns = 512;
constexpr double largest_reading = 1e30;

using Indices = std::vector<std::size_t>;

// The row with the most of the wanted names, or else the last that has no number. A row of units
// may follow it.
void find_header(io::CsvReader& table, RecordingSettings const& settings) {
  constexpr int most_title_rows = 100;

  std::ptrdiff_t most_names = 0;
  auto const wanted = [&](std::string const& cell) {
    return std::any_of(settings.targets.begin(), settings.targets.end(), [&](auto const& name) {
      return io::csv_heading(name) == io::csv_heading(cell);
    });
  };
  auto const has_number = [&] {
    return std::any_of(table.cells().begin(), table.cells().end(), io::looks_numeric);
  };
  auto header = table.place();
  std::size_t widest = 0;
  auto before = header;
  for (int row = 0; row < most_title_rows && table.next(); ++row, before = table.place()) {
    auto const& cells = table.cells();
    auto const names = std::count_if(cells.begin(), cells.end(), wanted);
    if (names == 0 && has_number()) continue;
    if (std::pair(names, cells.size()) <= std::pair(most_names, widest)) continue;
    std::tie(most_names, widest, header) = std::tuple(names, cells.size(), before);
  }
  table.return_to(header);
  if (widest == 0 || !table.next())
    throw InputError(settings.file.string() +
                     " does not begin with a header that names its columns");
  table.take_header();
  if (table.at_last_row()) table.refuse("no rows follow the header");
  before = table.place();
  if (table.next() && has_number()) table.return_to(before);
}

Indices named_columns(io::Deck const& deck, std::string const& key,
                      std::vector<std::string> const& names, io::CsvReader const& table) {
  Indices columns;
  for (std::string const& name : names) {
    auto const column = table.column(io::csv_heading(name));
    if (!column) {
      deck.refuse(key, fmt::format("names of the file's columns. It has no {}; the nearest is {}",
                                   io::excerpt(name),
                                   io::excerpt(io::nearest(name, table.header()).value_or(""))));
    }
    if (std::count(columns.begin(), columns.end(), *column) > 0)
      deck.refuse(key, "a list that has " + io::excerpt(name) + " only once");
    columns.push_back(*column);
  }
  return columns;
}

// Those that are numbers in most rows and vary. One that only ever rises is a clock or a counter,
// whose held-out values no training row comes near.
Indices sensor_columns(io::CsvReader& table, Indices const& targets) {
  struct Survey {
    int numbers = 0;
    double last = 0;
    bool varies = false, rises = true;
  };
  std::vector<Survey> surveys(table.header().size());
  auto const start = table.place();
  int rows = 0;
  for (; table.next(); ++rows) {
    for (std::size_t i = 0; i < std::min(surveys.size(), table.cells().size()); ++i) {
      auto const value = io::parse_cell(table.cells()[i]);
      if (!value) continue;
      Survey& survey = surveys[i];
      if (survey.numbers++ > 0) {
        survey.varies = survey.varies || *value != survey.last;
        survey.rises = survey.rises && *value > survey.last;
      }
      survey.last = *value;
    }
  }
  table.return_to(start);
  Indices columns;
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    bool const sensor = 2 * surveys[i].numbers > rows && surveys[i].varies && !surveys[i].rises;
    if (sensor && std::count(targets.begin(), targets.end(), i) == 0) columns.push_back(i);
  }
  return columns;
}

void check_stretches(io::Deck const& deck, RecordingSettings const& settings,
                     Columns const& targets) {
  int const rows = targets.rows();
  int const training = settings.validation_start(rows);
  if (training < settings.warm_up + settings.window) {
    deck.refuse(
        "task.window",
        fmt::format("shorter: with task.warm_up it must fit in the {} training rows, of {} in all",
                    training, rows));
  }
  if (settings.held_out_start(rows) == training) deck.refuse("task.validation", "enough for a row");
  if (rows - settings.held_out_start(rows) < 2) deck.refuse("task.held_out", "enough for two rows");
  for (int column = 0; column < targets.count(); ++column) {
    int row = 1;
    while (row < training && targets.row(row)[column] == targets.row(0)[column]) ++row;
    if (row < training) continue;
    deck.refuse("task.targets",
                fmt::format("columns that vary, and {} is the same in every training row",
                            io::excerpt(targets.names[column])));
  }
}

}  // namespace

RecordingSettings read_recording_settings(io::Deck& deck) {
  RecordingSettings settings;
  auto const file =
      deck.paths("task.file", 1, "A CSV file with a header, and a row for each moment in order.");
  if (!file.empty()) settings.file = file[0];
  settings.targets = deck.words("task.targets", "The columns that the controller is to give.");
  settings.inputs = deck.words(
      "task.inputs",
      "Those that it sees; []: all other numbers, except constants, clocks and counters.");
  settings.validation =
      deck.real("task.validation", 0.15, {0.001, 0.45},
                "The share of the rows, after those for training, that chooses the champion.");
  settings.held_out =
      deck.real("task.held_out", 0.2, {0.001, 0.5}, "The last share of the rows, which scores it.");
  settings.window =
      deck.count("task.window", 100, {1, 1'000'000}, "The scored rows of an episode.");
  settings.warm_up = deck.count("task.warm_up", 20, {0, 1'000'000},
                                "The rows that it reads before those, from an empty state.");
  return settings;
}

Readings read_readings(io::Deck const& deck, RecordingSettings const& settings) {
  io::CsvReader table(io::read_text(settings.file, most_file_bytes), settings.file.string());
  find_header(table, settings);
  Indices const targets = named_columns(deck, "task.targets", settings.targets, table);
  Indices const inputs = settings.inputs.empty()
                             ? sensor_columns(table, targets)
                             : named_columns(deck, "task.inputs", settings.inputs, table);
  if (inputs.empty() || inputs.size() + targets.size() > most_columns) {
    deck.refuse("task.inputs",
                fmt::format("from 1 to {} columns with the targets, and the file gives {}",
                            most_columns, inputs.size()));
  }
  if (std::find_first_of(inputs.begin(), inputs.end(), targets.begin(), targets.end()) !=
      inputs.end())
    deck.refuse("task.inputs", "a list without the targets, which the controller would only copy");

  Readings readings;
  for (std::size_t const column : inputs) readings.inputs.names.push_back(table.header()[column]);
  for (std::size_t const column : targets) readings.targets.names.push_back(table.header()[column]);
  auto const append = [&](Indices const& columns, std::vector<float>& values) {
    for (std::size_t const column : columns)
      values.push_back(static_cast<float>(table.finite_number(column, largest_reading)));
  };
  while (table.next()) {
    append(inputs, readings.inputs.values);
    append(targets, readings.targets.values);
  }
  check_stretches(deck, settings, readings.targets);
  return readings;
}

}  // namespace yoke::evolve
