#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "text.hpp"
#include "words.hpp"
#include "yoke/core/error.hpp"
#include "yoke/io/matrix.hpp"

namespace yoke::io {
namespace {

enum class Field { real, integer, pattern, unsigned_integer };
enum class Symmetry { general, symmetric, skew };
enum class Shape { square, dense };

// Returns the text from the word "MatrixMarket" on, if that opens a comment near the top.
std::string_view banner_onwards(std::string_view text) {
  std::string const top = lower_case(text.substr(0, 1024));
  std::size_t const found = top.find("%matrixmarket");
  return found == std::string::npos ? std::string_view() : text.substr(found + 1);
}

class Reader {
 public:
  Reader(std::string_view text, std::string const& origin, MatrixLimits const& limits, Shape shape)
      : words_(text, origin), limits_(limits) {
    read_banner(text, origin);
    read_sizes(shape);
  }

  std::vector<MatrixEntry> const& entries() {
    int row = first_row(0);
    int column = 0;
    for (std::int64_t count = 0; count < listed_; ++count) {
      if (!words_.next_line()) {
        words_.refuse(fmt::format("the file ends after {} of the {} entries that its header counts",
                                  count, listed_));
      }
      if (!array_) {
        row = static_cast<int>(words_.whole_number("row index", 1, rows_) - 1);
        column = static_cast<int>(words_.whole_number("column index", 1, columns_) - 1);
      }
      add({row, column, value()});
      if (array_ && ++row == rows_) row = first_row(++column);
    }
    if (words_.next_line()) {
      words_.refuse(fmt::format("more entries than the {} that the header counts", listed_));
    }
    return entries_;
  }

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int columns() const { return columns_; }

 private:
  void read_banner(std::string_view text, std::string const& origin) {
    std::string_view const onwards = banner_onwards(text);
    if (onwards.empty()) words_.refuse("a Matrix Market file begins with %%MatrixMarket");
    // The newlines above the banner are kept, so that errors have the right line number.
    std::string line(std::count(text.begin(), text.end() - onwards.size(), '\n'), '\n');
    line += lower_case(onwards.substr(0, onwards.find_first_of("\r\n")));
    WordReader banner(line, origin);
    banner.next_line();
    banner.word();
    auto const choice = [&](char const* what, std::vector<std::string_view> const& options) {
      std::string_view const word = banner.word();
      auto const found = std::find(options.begin(), options.end(), word);
      if (found == options.end()) {
        banner.refuse(fmt::format("the header's {} is {}; it must be {}", what, excerpt(word),
                                  fmt::join(options, " or ")));
      }
      return static_cast<int>(found - options.begin());
    };
    choice("object", {"matrix"});
    array_ = choice("format", {"coordinate", "array"}) == 1;
    // The last option of each list is an alias: "double" for real, and "hermitian" for symmetric.
    field_ = static_cast<Field>(
        choice("field", {"real", "integer", "pattern", "unsigned-integer", "double"}) % 4);
    int const symmetry =
        choice("symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
    symmetry_ = symmetry == 3 ? Symmetry::symmetric : static_cast<Symmetry>(symmetry);
    if (array_ && field_ == Field::pattern) banner.refuse("an array cannot be a pattern");
  }

  void read_sizes(Shape shape) {
    constexpr auto any = std::numeric_limits<std::int64_t>::max();
    if (!words_.next_line()) words_.refuse("the file ends before the matrix's size");
    rows_ = static_cast<int>(words_.whole_number("count of rows", 1, SparseMatrix::max_rows));
    columns_ = static_cast<int>(words_.whole_number("count of columns", 1, SparseMatrix::max_rows));
    if (columns_ != rows_ && (shape == Shape::square || symmetry_ != Symmetry::general))
      words_.refuse(fmt::format("the matrix is {} by {}; it must be square", rows_, columns_));
    std::int64_t const side = rows_;
    if (!array_) {
      listed_ = words_.whole_number("count of entries", 0, any);
    } else if (symmetry_ == Symmetry::general) {
      listed_ = side * columns_;
    } else {
      listed_ = side * (side + (symmetry_ == Symmetry::skew ? -1 : 1)) / 2;
    }
    expect_line_end();

    std::size_t const shortest_line = array_ ? 2 : 4;
    if (static_cast<std::size_t>(listed_) > (words_.bytes_left() + 1) / shortest_line) {
      words_.refuse(fmt::format(
          "the header counts {} entries, and only {} bytes follow: is the file cut short?", listed_,
          words_.bytes_left()));
    }
    std::int64_t const most = listed_ * (symmetry_ == Symmetry::general ? 1 : 2);
    if (auto const complaint = limits_.too_large(
            shape == Shape::dense ? 1.0 * rows_ * columns_ : rows_, static_cast<double>(most));
        !complaint.empty()) {
      words_.refuse(complaint);
    }
    entries_.reserve(most);
  }

  void expect_line_end() {
    if (words_.rest_of_line().empty()) return;
    words_.refuse(fmt::format("{} follows the last number that the header allows in a line",
                              excerpt(words_.rest_of_line())));
  }

  // Returns the first row that the array format lists for a column.
  [[nodiscard]] int first_row(int column) const {
    return symmetry_ == Symmetry::general ? 0 : column + (symmetry_ == Symmetry::skew ? 1 : 0);
  }

  double value() {
    double const number =
        field_ == Field::pattern ? 1 : words_.finite_number("value", limits_.largest_value);
    if (field_ == Field::integer && number != std::floor(number)) {
      words_.refuse(fmt::format("the value is {}, and the header says integer", number));
    }
    if (field_ == Field::unsigned_integer && (number < 0 || number != std::floor(number))) {
      words_.refuse(fmt::format("the value is {}, and the header says unsigned-integer", number));
    }
    expect_line_end();
    return number;
  }

  void add(MatrixEntry const& entry) {
    if (array_ && entry.value == 0) return;
    entries_.push_back(entry);
    if (symmetry_ == Symmetry::general) return;
    if (entry.row == entry.column) {
      if (symmetry_ == Symmetry::skew && entry.value != 0) {
        words_.refuse("a skew-symmetric matrix has no diagonal");
      }
      return;
    }
    // Mirroring both triangles would double the matrix.
    int const triangle = entry.row > entry.column ? 1 : -1;
    if (triangle_ == -triangle) {
      words_.refuse(
          "entries on both sides of the diagonal: list one triangle, or call the matrix general");
    }
    triangle_ = triangle;
    entries_.push_back(
        {entry.column, entry.row, symmetry_ == Symmetry::skew ? -entry.value : entry.value});
  }

  WordReader words_;
  MatrixLimits limits_;
  bool array_ = false;
  Field field_ = Field::real;
  Symmetry symmetry_ = Symmetry::general;
  int rows_ = 0;
  int columns_ = 0;
  std::int64_t listed_ = 0;
  int triangle_ = 0;
  std::vector<MatrixEntry> entries_;
};

}  // namespace

bool is_matrix_market(std::string_view text) { return !banner_onwards(text).empty(); }

SparseMatrix read_matrix_market(std::string_view text, std::string const& origin,
                                MatrixLimits const& limits) {
  Reader reader(text, origin, limits, Shape::square);
  return compress(reader.rows(), reader.entries());
}

DenseColumns read_market_columns(std::string_view text, std::string const& origin,
                                 MatrixLimits const& limits) {
  Reader reader(text, origin, limits, Shape::dense);
  std::size_t const rows = reader.rows();
  std::vector<double> values(rows * reader.columns());
  for (MatrixEntry const& entry : reader.entries())
    values[entry.column * rows + entry.row] += entry.value;
  return {reader.rows(), std::move(values)};
}

}  // namespace yoke::io
