#include "yoke/io/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

namespace yoke::io {

std::vector<double> Table::column(std::size_t index) const {
  std::vector<double> series(rows());
  for (std::size_t row = 0; row < rows(); ++row) series[row] = at(row, index);
  return series;
}

void Table::add_row(std::vector<double> const& row) {
  if (row.size() != columns.size()) throw std::length_error("a row needs a value for each column");
  values.insert(values.end(), row.begin(), row.end());
}

std::string Table::csv() const {
  std::string text;
  for (Column const& heading : columns) text += heading.name + ',';
  text.back() = '\n';
  for (std::size_t row = 0; row < rows(); ++row) text += csv_row(row);
  return text;
}

std::string Table::csv_row(std::size_t row) const {
  double const* const first = &values[row * columns.size()];
  return fmt::format("{}\n", fmt::join(first, first + columns.size(), ","));
}

}  // namespace yoke::io
