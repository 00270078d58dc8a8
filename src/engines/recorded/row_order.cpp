#include "row_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "io/headings.hpp"
#include "io/text.hpp"
#include "io/timestamps.hpp"

namespace yoke::engines {
namespace {

using Times = std::vector<double>;  // NaN in a row that has none.

constexpr double day = 86'400;  // s
constexpr double nearly_all = 0.9;

double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  auto const place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// Statistics of the differences between consecutive times.
struct Steps {
  explicit Steps(Times const& times) {
    double last = NAN;
    for (double const time : times) {
      if (std::isnan(time)) continue;
      count += std::isnan(last) ? 0 : 1;
      if (time > last) ++rises;
      if (time < last) ++falls;
      if (time > last || time < last) sizes.push_back(std::abs(time - last));
      last = time;
    }
  }

  [[nodiscard]] int usual() const {
    double const median = quantile(sizes, 0.5);
    return static_cast<int>(std::count_if(sizes.begin(), sizes.end(), [&](double size) {
      return std::abs(size - median) <= median / 4;
    }));
  }

  int count = 0, rises = 0, falls = 0;
  std::vector<double> sizes;  // The magnitudes of the nonzero differences.
};

std::string const& cell_of(io::CsvReader const& table, std::size_t column) {
  static std::string const empty;
  return column < table.cells().size() ? table.cells()[column] : empty;
}

// The kind of most of a column's first cells.
enum class Content { other, number, date, time, date_and_time };

Content content_of(io::CsvReader& table, std::size_t column) {
  constexpr int sample = 50;
  bool const compact = is_named_as_time(table.header()[column]);
  std::vector<Content> seen;
  auto const start = table.place();
  for (int row = 0; row < sample && table.next(); ++row) {
    std::string const& cell = cell_of(table, column);
    auto const stamp = io::parse_timestamp(cell, compact);
    seen.push_back(!stamp             ? (io::parse_cell(cell) ? Content::number : Content::other)
                   : !stamp->has_date ? Content::time
                   : stamp->has_time  ? Content::date_and_time
                                      : Content::date);
  }
  table.return_to(start);
  auto const count = [&](Content content) { return std::count(seen.begin(), seen.end(), content); };
  // A spreadsheet leaves out the time at midnight.
  if (count(Content::date_and_time) > 0)
    std::replace(seen.begin(), seen.end(), Content::date, Content::date_and_time);
  for (Content const content : seen) {
    if (2 * count(content) > static_cast<std::ptrdiff_t>(seen.size())) return content;
  }
  return Content::other;
}

// Chooses among the possible orders of day, month and year the one with the most regular steps.
Times steadiest(std::array<Times, io::Timestamp::orders> readings) {
  auto const flaws = [](Times const& times) {
    Steps const steps(times);
    return std::pair(-steps.count, static_cast<int>(steps.sizes.size()) - steps.usual() +
                                       std::min(steps.rises, steps.falls));
  };
  std::array<std::pair<int, int>, io::Timestamp::orders> counts;
  std::transform(readings.begin(), readings.end(), counts.begin(), flaws);
  return std::move(readings.at(std::min_element(counts.begin(), counts.end()) - counts.begin()));
}

void count_days(Times& times_of_day) {
  double last = NAN;
  for (double& time : times_of_day) {
    if (std::isnan(time)) continue;
    if (!std::isnan(last)) time -= day * std::round((time - last) / day);
    last = time;
  }
}

// At a cell that is not a time, this throws if `strict` and otherwise returns no clock.
std::optional<Times> read_times(io::CsvReader& table, Indices const& columns, bool strict) {
  Content const content = content_of(table, columns[0]);
  bool const numeric = content == Content::number;
  std::array<Times, io::Timestamp::orders> readings;
  auto const start = table.place();
  while (table.next()) {
    std::string text = cell_of(table, columns[0]);
    if (columns.size() > 1) text += ' ' + cell_of(table, columns[1]);
    std::optional<io::Timestamp> stamp;
    if (std::any_of(columns.begin(), columns.end(),
                    [&](std::size_t column) { return io::is_missing(cell_of(table, column)); })) {
      stamp.emplace().seconds.fill(NAN);
    } else if (!numeric) {
      stamp = io::parse_timestamp(text, true);
    } else if (auto const number = io::parse_cell(text); number && std::isfinite(*number)) {
      stamp.emplace().seconds.fill(*number);
    }
    if (!stamp && strict) {
      table.refuse(fmt::format("{} in column {} is not a time. Mend it, or set task.time",
                               io::excerpt(text), columns[0] + 1));
    }
    if (!stamp) return table.return_to(start), std::nullopt;
    for (int order = 0; order < (numeric ? 1 : io::Timestamp::orders); ++order)
      readings.at(order).push_back(stamp->seconds.at(order));
  }
  table.return_to(start);
  Times times = numeric ? std::move(readings[0]) : steadiest(std::move(readings));
  if (content == Content::time) count_days(times);
  return times;
}

Times sorted_times(Times times) {
  times.erase(std::remove_if(times.begin(), times.end(), [](double t) { return std::isnan(t); }),
              times.end());
  std::sort(times.begin(), times.end());
  return times;
}

bool is_clock(Times const& times, bool named_as_time) {
  Steps const steps(times);
  auto const moves = static_cast<double>(steps.sizes.size());
  if (moves == 0 || 2.0 * steps.count < static_cast<double>(times.size() - 1)) return false;
  if (!named_as_time)
    return std::min(steps.rises, steps.falls) == 0 && steps.usual() >= nearly_all * steps.count;
  return std::max(steps.rises, steps.falls) >= nearly_all * moves ||
         Steps(sorted_times(times)).usual() >= nearly_all * steps.count;
}

// Stretches that overlap in time are separate recordings, or the clock was put back. They stay as
// they are. Shuffled rows, and stretches that were only joined in the wrong order, are sorted.
bool wants_sorting(Times const& times, std::vector<int> const& rows) {
  std::vector<std::pair<double, double>> stretches;
  for (int const row : rows) {
    if (stretches.empty() || times[row] < stretches.back().second)
      stretches.emplace_back(times[row], times[row]);
    stretches.back().second = times[row];
  }
  if (stretches.size() < 2 || 4 * stretches.size() > rows.size()) return stretches.size() > 1;
  std::sort(stretches.begin(), stretches.end());
  return std::adjacent_find(stretches.begin(), stretches.end(), [](auto one, auto next) {
           return next.first <= one.second;
         }) == stretches.end();
}

RowOrder order_of(Times const& times, Indices const& columns) {
  RowOrder order;
  order.columns = columns;
  for (int row = 0; row < static_cast<int>(times.size()); ++row) {
    if (!std::isnan(times[row])) order.rows.push_back(row);
  }
  Steps const steps(times);
  order.reversed = steps.falls > steps.rises;
  if (order.reversed) std::reverse(order.rows.begin(), order.rows.end());
  order.sorted = wants_sorting(times, order.rows);
  if (order.sorted) {
    std::stable_sort(order.rows.begin(), order.rows.end(),
                     [&](int a, int b) { return times[a] < times[b]; });
  }
  Times ordered;
  for (int const row : order.rows) ordered.push_back(times[row]);
  // One lost row doubles a step. If many steps are long, they are the logger's normal interval.
  double const longest = 1.5 * quantile(Steps(ordered).sizes, 0.95);
  order.follows_gap.resize(ordered.size());
  for (std::size_t i = 1; i < ordered.size(); ++i) {
    order.follows_gap[i] = ordered[i] < ordered[i - 1] || ordered[i] - ordered[i - 1] > longest ||
                           (!order.sorted && std::abs(order.rows[i] - order.rows[i - 1]) > 1);
  }
  return order;
}

bool is_named_as_counter(std::string const& heading) {
  static std::set<std::string> const names = {"",     "t",     "n",      "i",      "k",     "s",
                                              "id",   "no",    "nr",     "row",    "idx",   "step",
                                              "tick", "index", "record", "sample", "frame", "count",
                                              "hour", "hours", "day",    "days"};
  return names.count(io::heading_stem(heading)) > 0;
}

}  // namespace

bool is_named_as_time(std::string const& heading) {
  static std::set<std::string> const words = {
      "time",    "timestamp", "datetime", "date",    "stamp", "ts", "clock",  "epoch", "utc",
      "elapsed", "seconds",   "secs",     "minutes", "sec",   "ms", "millis", "zeit",  "datum"};
  std::string const stem = io::heading_stem(heading);
  auto const parts = io::split(stem, " _-./");
  return std::any_of(parts.begin(), parts.end(),
                     [](std::string_view part) { return words.count(std::string(part)) > 0; });
}

RowOrder file_order(int rows) {
  RowOrder order;
  order.rows.resize(rows);
  std::iota(order.rows.begin(), order.rows.end(), 0);
  order.follows_gap.resize(rows);
  return order;
}

RowOrder order_by(io::CsvReader& table, Indices const& columns) {
  return order_of(read_times(table, columns, true).value(), columns);
}

RowOrder find_order(io::CsvReader& table, Indices const& targets) {
  constexpr std::size_t most_columns = 1024;
  auto const& header = table.header();
  std::vector<Content> contents(std::min(header.size(), most_columns));
  for (std::size_t i = 0; i < contents.size(); ++i) {
    if (std::count(targets.begin(), targets.end(), i) == 0) contents[i] = content_of(table, i);
  }
  auto const any = [](std::string const& /*heading*/) { return true; };
  auto const first = [&](Content content, auto const& fits) {
    std::size_t i = 0;
    while (i < contents.size() && (contents[i] != content || !fits(header[i]))) ++i;
    return i;
  };
  std::size_t const date = first(Content::date, any);
  std::size_t const time = first(Content::time, any);
  // The candidates are tried from the most to the least likely.
  std::vector<Indices> const candidates = {{first(Content::date_and_time, any)},
                                           {date, time},
                                           {time},
                                           {first(Content::number, is_named_as_time)},
                                           {date},
                                           {first(Content::number, is_named_as_counter)}};
  for (auto const& columns : candidates) {
    if (std::count(columns.begin(), columns.end(), contents.size()) > 0) continue;
    bool const stamped = contents[columns[0]] != Content::number;
    bool const named = stamped || is_named_as_time(header[columns[0]]);
    auto const times = read_times(table, columns, named);
    if (times && is_clock(*times, named)) return order_of(*times, columns);
  }
  return {};
}

}  // namespace yoke::engines
