#pragma once

#include <string>
#include <vector>

namespace yoke::io {

struct Column {
  std::string name;
  std::string units = "1";
};

// Rows of numbers under named columns. It needs at least one column, and indices are not checked.
struct Table {
  std::vector<Column> columns;
  std::vector<double> values;  // In row-major order.

  [[nodiscard]] std::size_t rows() const { return values.size() / columns.size(); }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return values[row * columns.size() + column];
  }
  [[nodiscard]] std::vector<double> column(std::size_t index) const;

  // Appends a row. Throws std::length_error unless it has a value for each column.
  void add_row(std::vector<double> const& row);

  // These format the whole table or one row, in the fewest digits that read back exactly.
  [[nodiscard]] std::string csv() const;
  [[nodiscard]] std::string csv_row(std::size_t row) const;
};

}  // namespace yoke::io
