#include "sensor_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "io/csv.hpp"
#include "io/headings.hpp"
#include "io/lines.hpp"
#include "io/text.hpp"
#include "yoke/core/error.hpp"

namespace yoke::neural {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view padding = " \t\"";

// Parses straight to float, since going through a double would round some numbers twice.
std::optional<float> number_in(std::string_view cell) {
  float value = 0;
  char const* const end = cell.data() + cell.size();
  if (auto const [stop, error] = std::from_chars(cell.data(), end, value);
      stop == end && error == std::errc())
    return value;
  std::string text(cell);
  std::replace(text.begin(), text.end(), ',', '.');
  char* stop = nullptr;
  value = std::strtof(text.c_str(), &stop);
  if (text.empty() || stop != text.c_str() + text.size()) return std::nullopt;
  return value;
}

// Also accepts switch states and percentages, as a recorded task does.
std::optional<float> reading_in(std::string_view cell) {
  if (auto const number = number_in(cell)) return number;
  if (auto const state = io::parse_switch(cell)) return *state ? 1 : 0;
  return !cell.empty() && cell.back() == '%' ? number_in(io::trim(cell, " %")) : std::nullopt;
}

}  // namespace

SensorLines::SensorLines(int inputs, std::vector<std::string> const& policy_names,
                         std::vector<std::string> const& columns)
    : observation_(inputs) {
  if (!columns.empty() && columns.size() != observation_.size())
    throw InputError(
        fmt::format("--columns names {}, and the policy has {} inputs", columns.size(), inputs));
  for (std::string const& column : columns) {
    auto const number = io::parse_whole_number(column).value_or(0);
    if (number > 0) picked_.push_back(number - 1);
  }
  if (!columns.empty() && picked_.size() == columns.size()) return;
  picked_.clear();
  names_required_ = !columns.empty();
  names_ = names_required_ ? columns : policy_names;
}

SensorLines::Kind SensorLines::read(std::string_view line, std::int64_t number) {
  number_ = number;
  if (line.size() > io::LineReader::longest)
    return broken(fmt::format("longer than the limit of {} bytes", io::LineReader::longest));
  if (line.rfind(byte_order_mark, 0) == 0) line.remove_prefix(byte_order_mark.size());
  if (line.rfind(record_mark, 0) == 0 &&
      line.substr(record_mark.size()) != std::to_string(record_format))
    throw InputError(
        fmt::format("the input is a record of a format after {}: use a newer yoke", record_format));
  split(line);
  if (cells_.empty()) return Kind::nothing;
  if (cells_.size() == 1) {
    std::string const word = io::lower_case(cells_[0]);
    if (word == "reset" || word == "hold") return word == "reset" ? Kind::reset : Kind::hold;
  }
  if (cells_[0].rfind('#', 0) == 0 && !io::is_spreadsheet_error(cells_[0])) {
    take_header(line);  // NumPy writes its header as a comment.
    return Kind::nothing;
  }
  if (!looks_like_data()) {
    if (take_header(line)) {
      separator_ = cells_.size() == 1 ? ';' : io::separator_of(io::trim(line));
      return Kind::nothing;
    }
    if (!began_) return pass_over_title(), Kind::nothing;
  }
  if (!began_) begin_data();
  return read_numbers();
}

bool SensorLines::read_only_header(std::string_view line) {
  split(line.substr(0, io::LineReader::longest));
  if (cells_.empty()) return true;
  bool const has_number = std::any_of(cells_.begin(), cells_.end(),
                                      [](std::string_view cell) { return reading_in(cell); });
  return !has_number && read(line, 1) == Kind::nothing;
}

void SensorLines::end() const {
  if (!began_ && width_ == 0 && titles_ > 0) throw InputError(first_title_);
}

// Spreadsheets pad short rows with empty cells, and people align columns with spaces.
void SensorLines::split(std::string_view line) {
  line = io::trim(line, " ");
  char const separator = separator_ != 0 ? separator_ : io::separator_of(io::trim(line));
  cells_.clear();
  bool quoted = false;
  for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') quoted = !quoted;
    if (at < line.size() && (quoted || line[at] != separator)) continue;
    std::string_view const cell = io::trim(line.substr(start, at - start), padding);
    if (!cell.empty() || separator != ' ') cells_.push_back(cell);
    start = at + 1;
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool SensorLines::take_header(std::string_view line) {
  std::vector<std::string> headings(cells_.begin(), cells_.end());
  // A lone "#" opens a comment if a space follows it. Otherwise it heads a column of row numbers.
  if (cells_[0] == "#" && io::trim(line).find_first_of(" \t") == 1)
    headings.erase(headings.begin());
  std::vector<std::size_t> picked;
  std::string lacks;
  for (std::string const& name : names_) {
    auto const found = io::find_heading(headings, name);
    bool const taken = !found.empty() && !names_required_ &&
                       std::count(picked.begin(), picked.end(), found[0]) > 0;
    if (found.size() > 1) {
      broken("two columns are named " + io::excerpt(name) + "; give their numbers with --columns");
      throw InputError(complaint_);
    }
    if (!found.empty() && !taken) {
      picked.push_back(found[0]);
    } else if (lacks.empty()) {
      lacks = name;
    }
  }
  if (names_.empty() || picked.size() < names_.size()) {
    if (picked.size() >= near_header_.names)
      near_header_ = {picked.size(), headings.size(), number_, lacks};
    return false;
  }
  picked_ = picked;
  width_ = headings.size();
  return true;
}

bool SensorLines::looks_like_data() const {
  auto const numeric = [&](std::string_view cell) { return number_in(cell).has_value(); };
  if (!picked_.empty()) {
    return std::any_of(picked_.begin(), picked_.end(), [&](std::size_t column) {
      return column < cells_.size() && reading_in(cells_[column]);
    });
  }
  if (std::all_of(cells_.begin(), cells_.end(), reading_in)) return true;
  if (cells_.size() == observation_.size())
    return std::any_of(cells_.begin(), cells_.end(), numeric);
  return 2 * static_cast<std::size_t>(std::count_if(cells_.begin(), cells_.end(), numeric)) >
         cells_.size();
}

void SensorLines::pass_over_title() {
  constexpr int most_titles = 100;
  if (titles_++ == 0) {
    broken(fmt::format("{} is no number, and no header or line of {} numbers follows",
                       io::excerpt(cells_[0]), observation_.size()));
    first_title_ = complaint_;
  }
  if (titles_ > most_titles) throw InputError(first_title_);
}

// Columns are taken by position only if no header suggests another order.
void SensorLines::begin_data() {
  began_ = true;
  if (!picked_.empty() || names_.empty()) return;
  bool const has_header = near_header_.line > 0 && near_header_.width == cells_.size();
  if (has_header && (names_required_ || near_header_.names > 0 || cells_.size() != names_.size())) {
    number_ = near_header_.line;
    broken(fmt::format("the header has no column {}; --columns takes other names, or numbers",
                       io::excerpt(near_header_.lacks)));
  } else if (names_required_) {
    broken("numbers begin before a header has named the columns of --columns");
  } else {
    return;
  }
  throw InputError(complaint_);
}

SensorLines::Kind SensorLines::read_numbers() {
  std::size_t const inputs = observation_.size();
  auto const allowed = [&] {
    if (picked_.empty()) return fmt::format("a line is {} numbers, or the word reset", inputs);
    return width_ > 0 ? fmt::format("the header has {} columns", width_)
                      : std::string("--columns picks from more");
  };
  for (std::size_t input = 0; input < inputs; ++input) {
    std::size_t const column = picked_.empty() ? input : picked_[input];
    if (column >= cells_.size())
      return broken(fmt::format("found {} values; {}", cells_.size(), allowed()));
    auto const value = reading_in(cells_[column]);
    if (!value || !std::isfinite(*value)) {
      return broken(fmt::format("value {} is {}, not a finite number; {}", column + 1,
                                io::excerpt(cells_[column]), allowed()));
    }
    observation_[input] = *value;
  }
  // Too many cells suggest that two lines have run together.
  std::size_t const widest = picked_.empty() ? inputs : width_;
  if (widest > 0 && cells_.size() > widest)
    return broken(fmt::format("found {} values; {}", cells_.size(), allowed()));
  return Kind::observation;
}

SensorLines::Kind SensorLines::broken(std::string const& cause) {
  complaint_ = fmt::format("input line {}: {}", number_, cause);
  return Kind::broken;
}

}  // namespace yoke::neural
