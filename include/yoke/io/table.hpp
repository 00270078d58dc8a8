#pragma once

#include <string>
#include <vector>

namespace yoke::io {

struct Column {
  std::string name;
  std::string units = "1";
};

// Rows of numbers under named columns.
struct Table {
  std::vector<Column> columns;
  std::vector<double> values;  // Row after row.

  [[nodiscard]] std::size_t rows() const { return values.size() / columns.size(); }
  [[nodiscard]] double at(std::size_t row, std::size_t column) const {
    return values[row * columns.size() + column];
  }
  [[nodiscard]] std::vector<double> column(std::size_t index) const;

  void add_row(std::vector<double> const& row);

  // Numbers are written in the fewest digits that read back exactly.
  [[nodiscard]] std::string csv() const;
  [[nodiscard]] std::string csv_row(std::size_t row) const;
};

}  // namespace yoke::io
