#pragma once

#include <string>
#include <vector>

#include "row_order.hpp"
#include "yoke/core/error.hpp"

// Finds a log's header, the columns that a recorded task uses, and their missing values.
namespace yoke::engines {

// Takes as header the row with the most `wanted` names, and skips any rows of units under it.
void find_header(io::CsvReader& table, std::vector<std::string> const& wanted,
                 std::string const& origin);

// Returns the named columns. Throws SettingError for `key` unless each name has one of its own.
Indices named_columns(std::string const& key, std::vector<std::string> const& names,
                      io::CsvReader const& table);

// Says for each column why it is not a sensor, or "" if it is. The table's position is restored.
std::vector<std::string> reasons_to_leave_out(io::CsvReader& table, RowOrder const& order);

constexpr char const* counts_down = "it counts down";

// Returns a column's heading or number, for use in a message.
std::string column_name(io::CsvReader const& table, std::size_t column);

// Returns the values in a column that mean "no reading": logger codes such as -9999 that lie well
// outside the other values, and any rare value that is absurdly far out. NaN is ignored.
std::vector<float> missing_value_codes(std::vector<float> values);

}  // namespace yoke::engines
