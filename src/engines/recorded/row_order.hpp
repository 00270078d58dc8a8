#pragma once

#include <string>
#include <vector>

#include "io/csv.hpp"

namespace yoke::engines {

using Indices = std::vector<std::size_t>;

// The time order of a log's rows. Rows count from 0, in the file's order.
struct RowOrder {
  Indices columns;                // The clock: none, one, or a date and a time of day.
  std::vector<int> rows;          // The rows that have a time, in time order.
  std::vector<bool> follows_gap;  // Whether a gap precedes each of those rows.
  bool reversed = false;          // The file runs newest first.
  bool sorted = false;            // The file was in some other order, and needed sorting.
};

// The order of a file with no clock.
RowOrder file_order(int rows);

// Orders the rows by the clock in `columns`. This and find_order() restore the table's position.
RowOrder order_by(io::CsvReader& table, Indices const& columns);

// Looks for a clock among the columns other than `targets`. Without one, the result has no rows.
RowOrder find_order(io::CsvReader& table, Indices const& targets);

bool is_named_as_time(std::string const& heading);

}  // namespace yoke::engines
