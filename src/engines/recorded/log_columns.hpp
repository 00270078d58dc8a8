#pragma once

#include <string>
#include <vector>

#include "row_order.hpp"
#include "yoke/core/error.hpp"

// A log's header, and which of its columns a recorded task takes.
namespace yoke::engines {

using Indices = std::vector<std::size_t>;

// Takes the row with the most of the `wanted` names, and moves past any rows of units under it.
void find_header(io::CsvReader& table, std::vector<std::string> const& wanted,
                 std::string const& origin);

// Throws SettingError for `key` unless each name stands for a column of its own.
Indices named_columns(std::string const& key, std::vector<std::string> const& names,
                      io::CsvReader const& table);

// For each column, why it is no sensor's, or nothing. It leaves the table where it found it.
std::vector<std::string> reasons_to_leave_out(io::CsvReader& table, RowOrder const& order);

constexpr char const* counts_down = "it counts down";

// For a message.
std::string column_name(io::CsvReader const& table, std::size_t column);

}  // namespace yoke::engines
