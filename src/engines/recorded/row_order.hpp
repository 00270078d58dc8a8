#pragma once

#include <string>
#include <vector>

#include "io/csv.hpp"

namespace yoke::engines {

// When a log's rows were taken. Rows count from 0, in the file's order.
struct RowOrder {
  std::vector<std::size_t> columns;  // The clock: none, one, or a date and a time of day.
  std::vector<int> rows;             // Those that have a time, in its order.
  std::vector<bool> follows_gap;     // For each of those.
  bool reversed = false;             // The file runs newest first.
  bool sorted = false;               // Its rows were in some other order.
};

// The order of a file with no clock.
RowOrder file_order(int rows);

// By the clock in `columns`. These two leave the table where they found it.
RowOrder order_by(io::CsvReader& table, std::vector<std::size_t> const& columns);

// By whichever column but the `targets` is a clock. Without one it has no rows.
RowOrder find_order(io::CsvReader& table, std::vector<std::size_t> const& targets);

bool is_named_as_time(std::string const& heading);

}  // namespace yoke::engines
