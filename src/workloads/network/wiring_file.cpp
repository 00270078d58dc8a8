#include "wiring_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "io/text.hpp"
#include "io/words.hpp"
#include "yoke/core/error.hpp"

namespace yoke::network {
namespace {

constexpr int end_of_list = -1;

// Skips title lines. Returns false if there is no line of numbers near the top.
bool skip_titles(io::WordReader& words) {
  for (int titles = 0; titles < 100 && words.next_line(); ++titles) {
    // A line ending in -1 is a list even if its start is mistyped; skipping it renumbers neurons.
    std::string_view const line = io::trim(words.rest_of_line(), " \t,;");
    if (line.find_first_of("0123456789") < 2 || line.substr(line.find_last_of(" \t,;") + 1) == "-1")
      return true;
  }
  return false;
}

// Lists of inputs are integers with -1 among them. So is an edge list with weights of -1, but all
// of its lines have three numbers.
Format guess_format(std::string_view text, std::string const& origin) {
  if (io::is_matrix_market(text) ||
      io::lower_case(std::filesystem::path(origin).extension().string()) == ".mtx") {
    return Format::matrix_market;
  }
  io::WordReader words(text, origin);
  if (!skip_titles(words)) return Format::edges;
  bool any_end = false;
  bool all_end = true;
  bool triples = true;
  int words_left = 1'000'000;
  do {
    int count = 0;
    bool ends = false;
    for (; !words.rest_of_line().empty(); ++count, --words_left) {
      auto const number = io::parse_whole_number(words.word());
      if (!number) return any_end && !triples ? Format::lists : Format::edges;
      ends = *number == end_of_list;
      any_end = any_end || ends;
      triples = triples && (!ends || count == 2);
    }
    all_end = all_end && ends;
    triples = triples && count == 3;
  } while (words_left > 0 && words.next_line());
  // Under a heading such as source,target,weight, a stray -1 is a mistake in an edge list.
  std::string const titles = io::lower_case(text.substr(0, text.find_first_of("0123456789")));
  if (titles.find("target") != std::string::npos) return Format::edges;
  if (triples && all_end) {
    throw InputError(origin +
                     " could be edges of weight -1, or lists of two inputs: set network.format to "
                     "\"edges\" or \"lists\"");
  }
  return any_end && !triples ? Format::lists : Format::edges;
}

// Calls take() at each word.
template <class Take>
void for_words(io::WordReader& words, Take const& take) {
  if (!skip_titles(words)) words.refuse("no lists of inputs, each of which ends in -1");
  do {
    while (!words.rest_of_line().empty()) take();
  } while (words.next_line());
}

WiringFile read_lists(std::string_view text, std::string const& origin,
                      io::MatrixLimits const& limits) {
  // The first pass counts, so that the second can name the line of an input that is out of range.
  double rows = 0;
  double inputs = 0;
  bool ended = false;
  io::WordReader counting(text, origin);
  for_words(counting, [&] {
    ended = counting.whole_number("input", end_of_list, io::SparseMatrix::max_rows) == end_of_list;
    ++(ended ? rows : inputs);
  });
  if (!ended) counting.refuse("the last list does not end in -1: is the file cut short?");
  if (auto const complaint = limits.too_large(rows, inputs); !complaint.empty())
    counting.refuse(complaint);

  auto const neurons = static_cast<int>(rows);
  std::vector<io::MatrixEntry> entries;
  entries.reserve(static_cast<std::size_t>(inputs));
  int row = 0;
  io::WordReader words(text, origin);
  for_words(words, [&] {
    auto const source = static_cast<int>(words.whole_number("input", end_of_list, neurons - 1));
    if (source == end_of_list) {
      ++row;
    } else {
      entries.push_back({row, source, 1});
    }
  });
  return {io::compress(neurons, entries), {neurons, 0}};
}

WiringFile read_matrix(std::string_view text, std::string const& origin,
                       io::MatrixLimits const& limits) {
  io::SparseMatrix matrix = io::read_matrix_market(text, origin, limits);
  Names const names(matrix.rows(), 1);
  return {std::move(matrix), names};
}

void make_undirected(io::SparseMatrix& matrix) {
  std::vector<io::MatrixEntry> listed;
  for (int row = 0; row < matrix.rows(); ++row) {
    for (auto i = matrix.starts[row]; i < matrix.starts[row + 1]; ++i)
      listed.push_back({row, matrix.columns[i], matrix.values[i]});
  }
  std::vector<io::MatrixEntry> all = listed;
  add_reverses(listed, listed, all);
  matrix = io::compress(matrix.rows(), all);
}

}  // namespace

void add_reverses(std::vector<io::MatrixEntry> const& candidates,
                  std::vector<io::MatrixEntry> const& listed, std::vector<io::MatrixEntry>& into) {
  if (candidates.empty()) return;
  std::vector<std::pair<int, int>> pairs;
  pairs.reserve(listed.size());
  for (io::MatrixEntry const& entry : listed) pairs.emplace_back(entry.row, entry.column);
  std::sort(pairs.begin(), pairs.end());
  for (auto const& [row, column, value] : candidates) {
    if (!std::binary_search(pairs.begin(), pairs.end(), std::pair(column, row)))
      into.push_back({column, row, value});
  }
}

WiringFile read_wiring(std::string text, std::string const& origin, WiringOptions const& options,
                       io::MatrixLimits const& limits) {
  int const neurons = options.neurons;
  bool const has_columns = !options.columns.empty() || !options.signs.empty();
  Format format = options.format;
  if (format == Format::automatic && has_columns && !io::is_matrix_market(text))
    format = Format::edges;
  if (format == Format::automatic) format = guess_format(text, origin);
  if (has_columns && format != Format::edges)
    throw InputError(origin + " is no edge list: leave out network.columns and network.signs");
  WiringFile file = format == Format::edges
                        ? read_edge_list(std::move(text), origin, options, limits)
                    : format == Format::lists ? read_lists(text, origin, limits)
                                              : read_matrix(text, origin, limits);
  if (neurons > 0 && neurons != file.names.count()) {
    throw InputError(fmt::format("{} has {} neurons, and network.neurons is {}: leave that key out",
                                 origin, file.names.count(), neurons));
  }
  if (options.undirected) make_undirected(file.matrix);
  double const factor = options.weight_factor * (file.counts_synapses ? options.synapse_factor : 1);
  double largest = 0;
  for (double& value : file.matrix.values) largest = std::max(largest, std::abs(value *= factor));
  for (auto& entry : file.delayed) largest = std::max(largest, std::abs(entry.value *= factor));
  if (largest > limits.largest_value) {
    throw InputError(fmt::format(
        "{}: repeated entries, with any network.weight_factor, add up to more than {:.2g}", origin,
        limits.largest_value));
  }
  return file;
}

}  // namespace yoke::network
