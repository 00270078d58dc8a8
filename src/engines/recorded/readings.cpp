#include "readings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cfloat>
#include <map>

#include "io/text.hpp"
#include "log_columns.hpp"

namespace yoke::engines {
namespace {

constexpr std::size_t most_file_bytes = std::size_t{1} << 30;
constexpr std::size_t most_columns = 512;
constexpr double largest_reading = 1e30;

bool is_word(std::vector<std::string> const& words, char const* word) {
  return words.size() == 1 && io::lower_case(words[0]) == word;
}

// "line 7", "lines 7 and 9", "lines 7, 9, 12 and 40 more"
std::string listed_lines(std::vector<std::size_t> lines) {
  constexpr std::size_t most = 8;
  std::sort(lines.begin(), lines.end());
  if (lines.size() == 1) return fmt::format("line {}", lines[0]);
  std::string const last = lines.size() > most ? fmt::format("{} more", lines.size() - most + 1)
                                               : std::to_string(lines.back());
  lines.resize(std::min(lines.size(), most) - 1);
  return fmt::format("lines {} and {}", fmt::join(lines, ", "), last);
}

class LogReader {
 public:
  LogReader(RecordingSettings const& settings)
      : settings_(settings),
        origin_(settings.file.string()),
        table_(io::read_text(settings.file, most_file_bytes), origin_) {}

  Readings read(std::vector<std::string> const& earlier_inputs) {
    find_header(table_, settings_.targets, origin_);
    targets_ = named_columns("task.targets", settings_.targets, table_);
    read_order();
    auto const& names = settings_.inputs.empty() ? earlier_inputs : settings_.inputs;
    choose_inputs(names);
    load_columns();
    if (order_.columns.empty()) order_ = file_order(static_cast<int>(lines_.size()));
    if (names.empty()) drop_poor_inputs();
    require_inputs();
    assemble();
    describe_columns();
    describe_gaps();
    return std::move(readings_);
  }

 private:
  struct Column {
    std::vector<float> values;  // NaN where there is no reading.
    std::vector<std::size_t> empty_lines;
    std::map<float, std::vector<std::size_t>> coded_lines;
  };

  void read_order() {
    if (is_word(settings_.time, "auto")) {
      order_ = find_order(table_, targets_);
    } else if (!settings_.time.empty()) {
      order_ = order_by(table_, named_columns("task.time", settings_.time, table_));
    }
  }

  void choose_inputs(std::vector<std::string> const& names) {
    if (names.empty()) {
      reasons_ = reasons_to_leave_out(table_, order_);
      for (std::size_t i = 0; i < reasons_.size(); ++i) {
        if (reasons_[i].empty() && !is_target(i)) inputs_.push_back(i);
      }
    } else {
      inputs_ = named_columns("task.inputs", names, table_);
      reasons_.assign(table_.header().size(), settings_.inputs.empty()
                                                  ? "the earlier run does not take it"
                                                  : "task.inputs does not name it");
      for (std::size_t const column : inputs_) reasons_[column].clear();
    }
    for (std::size_t const column : targets_) reasons_[column].clear();
    require_inputs();
    if (std::any_of(inputs_.begin(), inputs_.end(), [&](auto one) { return is_target(one); })) {
      throw SettingError("task.inputs",
                         "a list without the targets, which the controller would only copy");
    }
  }

  [[nodiscard]] bool is_target(std::size_t column) const {
    return std::count(targets_.begin(), targets_.end(), column) > 0;
  }

  void require_inputs() const {
    if (!inputs_.empty() && inputs_.size() + targets_.size() <= most_columns) return;
    throw SettingError(
        "task.inputs",
        fmt::format("from 1 to {} columns with the targets, and the file gives {}{}", most_columns,
                    inputs_.size(), inputs_.empty() ? ". It has " + left_out() : ""));
  }

  void load_columns() {
    for (Indices const* const chosen : {&inputs_, &targets_}) {
      for (std::size_t const column : *chosen) columns_[column];
    }
    while (table_.next()) {
      lines_.push_back(table_.line());
      for (auto& [number, column] : columns_) {
        double const value = table_.reading(number);
        if (std::isnan(value)) column.empty_lines.push_back(table_.line());
        column.values.push_back(static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX)));
      }
    }
    for (auto& [number, column] : columns_) mark_codes(number, column);
  }

  void mark_codes(std::size_t number, Column& column) const {
    std::vector<float> codes = settings_.missing;
    for (bool const found : {false, true}) {
      if (found)
        codes = settings_.find_missing ? missing_value_codes(column.values) : std::vector<float>();
      for (std::size_t row = 0; row < lines_.size(); ++row) {
        float& value = column.values[row];
        if (std::count(codes.begin(), codes.end(), value) > 0) {
          column.coded_lines[value].push_back(lines_[row]);
          value = NAN;
        } else if (found && std::abs(value) > largest_reading) {
          throw InputError(fmt::format(
              "{}:{}: column {} is {}; it must be within {} of 0, or be listed in task.missing",
              origin_, lines_[row], number + 1, value, largest_reading));
        }
      }
    }
  }

  // A row is dropped if any input is missing, so an input with many gaps costs more than it gives.
  void drop_poor_inputs() {
    constexpr double most_missing = 0.2;
    std::vector<int> rows;
    std::copy_if(order_.rows.begin(), order_.rows.end(), std::back_inserter(rows),
                 [&](int row) { return has_all(targets_, row); });
    for (std::size_t const number : Indices(inputs_)) {
      std::vector<float> present;
      for (int const row : rows) {
        float const value = columns_[number].values[row];
        if (!std::isnan(value)) present.push_back(value);
      }
      double const missing = 1 - 1.0 * present.size() / rows.size();
      if (missing > most_missing) {
        reasons_[number] = fmt::format("it has no reading in {:.0f}% of the rows", 100 * missing);
      } else if (!present.empty() &&
                 std::equal(present.begin() + 1, present.end(), present.begin())) {
        reasons_[number] = "it is constant";
      } else {
        continue;
      }
      inputs_.erase(std::find(inputs_.begin(), inputs_.end(), number));
      columns_.erase(number);
    }
  }

  [[nodiscard]] bool has_all(Indices const& columns, int row) const {
    return std::none_of(columns.begin(), columns.end(), [&](std::size_t column) {
      return std::isnan(columns_.at(column).values[row]);
    });
  }

  void assemble() {
    std::vector<int> kept;
    bool broken = true;
    for (std::size_t i = 0; i < order_.rows.size(); ++i) {
      int const row = order_.rows[i];
      bool const complete = has_all(inputs_, row) && has_all(targets_, row);
      if (complete && (broken || order_.follows_gap[i]))
        readings_.starts.push_back(static_cast<int>(kept.size()));
      broken = !complete;
      if (!complete) continue;
      kept.push_back(row);
      readings_.numbers.push_back(static_cast<int>(i) + 1);
    }
    auto const fill = [&](Indices const& chosen, Columns& into) {
      into.values.resize(kept.size() * chosen.size());
      for (std::size_t i = 0; i < chosen.size(); ++i) {
        into.names.push_back(table_.header()[chosen[i]]);
        std::vector<float> const values = std::move(columns_.at(chosen[i]).values);
        for (std::size_t row = 0; row < kept.size(); ++row)
          into.values[row * chosen.size() + i] = values[kept[row]];
      }
    };
    fill(inputs_, readings_.inputs);
    fill(targets_, readings_.targets);
  }

  [[nodiscard]] std::string names_of(Indices const& columns) const {
    std::vector<std::string> names;
    for (std::size_t const column : columns) names.push_back(column_name(table_, column));
    return fmt::to_string(fmt::join(names, ", "));
  }

  [[nodiscard]] std::string left_out() const {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < reasons_.size(); ++i) {
      if (!reasons_[i].empty())
        parts.push_back(fmt::format("{} ({})", column_name(table_, i), reasons_[i]));
    }
    return parts.empty() ? "no other column" : fmt::to_string(fmt::join(parts, ", "));
  }

  void describe_columns() {
    readings_.notes = {fmt::format("Inputs: {}.", names_of(inputs_)),
                       fmt::format("Left out: {}.", left_out())};
    if (order_.reversed || order_.sorted) {
      readings_.notes.push_back(fmt::format(
          "The file's rows {}, and have been put in the order of {}.",
          order_.sorted ? "are out of order" : "run newest first", names_of(order_.columns)));
    }
    if (!order_.columns.empty() || !is_word(settings_.time, "auto")) return;
    for (std::size_t i = 0; i < reasons_.size(); ++i) {
      if (reasons_[i] != counts_down &&
          (reasons_[i] != "it is text" || !is_named_as_time(table_.header()[i])))
        continue;
      readings_.warnings.push_back(fmt::format(
          "{} was not taken as the clock, since {}. So the rows keep the file's order, and gaps go "
          "unseen. Name the clock in task.time, or set that to [].",
          column_name(table_, i), reasons_[i]));
    }
  }

  void describe_gaps() {
    auto const warn = [&](std::vector<std::size_t> const& lines, std::string const& fault) {
      if (lines.empty()) return;
      readings_.warnings.push_back(fmt::format("{}:{}: {} ({}). Windows break there.", origin_,
                                               *std::min_element(lines.begin(), lines.end()), fault,
                                               listed_lines(lines)));
    };
    for (auto const& [number, column] : columns_) {
      std::string const name = column_name(table_, number);
      warn(column.empty_lines, name + " has no reading");
      for (auto const& [code, lines] : column.coded_lines)
        warn(lines, fmt::format("{} is {}, which task.missing takes for no reading", name, code));
    }
    std::vector<bool> timed(lines_.size());
    std::vector<std::size_t> after_gaps;
    for (std::size_t i = 0; i < order_.rows.size(); ++i) {
      timed[order_.rows[i]] = true;
      if (order_.follows_gap[i]) after_gaps.push_back(lines_[order_.rows[i]]);
    }
    std::vector<std::size_t> untimed;
    for (std::size_t row = 0; row < lines_.size(); ++row) {
      if (!timed[row]) untimed.push_back(lines_[row]);
    }
    warn(untimed, "the row has no time");
    warn(after_gaps, "the time jumps");
  }

  RecordingSettings const& settings_;
  std::string origin_;
  io::CsvReader table_;
  Indices inputs_, targets_;
  std::vector<std::string> reasons_;  // For each column, why it is left out.
  RowOrder order_;
  std::vector<std::size_t> lines_;  // Each row's line number in the file.
  std::map<std::size_t, Column> columns_;
  Readings readings_;
};

}  // namespace

Readings read_readings(RecordingSettings const& settings,
                       std::vector<std::string> const& earlier_inputs) {
  return LogReader(settings).read(earlier_inputs);
}

}  // namespace yoke::engines
