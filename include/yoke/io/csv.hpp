#pragma once

#include <optional>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"

namespace yoke::io {

// A table as people and spreadsheets save it: UTF-8, cells parted by commas, semicolons, tabs,
// bars or spaces, with any line ends. Titles above it, empty rows and "#" comments are passed over.
// Every complaint is an InputError that names the file and the line.
class CsvReader {
 public:
  // The header is the row that has one of `names`, which are in lower case. Without one, the data
  // start at the first row that ends in a number.
  CsvReader(std::string text, std::string origin, std::vector<std::string> const& names);

  // Starts at the top, for a caller that finds the header itself.
  CsvReader(std::string text, std::string origin);

  // Makes the row the header.
  void take_header();

  // As they are written.
  [[nodiscard]] std::vector<std::string> const& header() const { return header_; }

  // The column whose heading is `name` in any case, with or without a unit in brackets.
  [[nodiscard]] std::optional<std::size_t> column(std::string const& name) const;

  // Moves to the next row of data, if there is one.
  bool next();

  struct Place {
    std::size_t offset = 0;
    std::size_t line = 0;  // The last that was read.
  };

  // After return_to(), next() gives the row that followed the place.
  [[nodiscard]] Place place() const { return place_; }
  void return_to(Place place) { place_ = place; }

  [[nodiscard]] bool at_last_row();
  [[nodiscard]] std::size_t line() const { return place_.line; }

  // Of the row, without those that are empty at its end.
  [[nodiscard]] std::vector<std::string> const& cells() const { return cells_; }

  // Refuses an empty one.
  [[nodiscard]] std::string const& cell(std::size_t column) const;

  // Takes a decimal comma too. Refuses a comma or a point that could be a mark of thousands.
  [[nodiscard]] double number(std::size_t column) const;
  [[nodiscard]] double finite_number(std::size_t column, double largest) const;

  // As number(), for a cell as parse_reading() takes it. One that is_missing() gives NaN.
  [[nodiscard]] double reading(std::size_t column) const;

  [[noreturn]] void refuse(std::string const& complaint) const;

 private:
  struct Mark {
    std::string example;    // A number that has it.
    bool doubtful = false;  // As in 1.250.
  };

  void check_marks(std::string const& number) const;
  void find_table(std::vector<std::string> const& names);
  void read_row();
  void read_quoted(std::string& cell);
  [[nodiscard]] bool at_comment() const;
  void require_width() const;

  std::string text_, origin_;
  Place place_;
  char separator_;
  std::vector<std::string> header_, cells_;
  mutable Mark point_, comma_;
};

// A number with a decimal point or comma.
std::optional<double> parse_cell(std::string const& cell);

// A switch's state: 1 for true, on or yes, and 0 for their opposites, in any letter case.
std::optional<bool> parse_switch(std::string_view cell);

// What a sensor gave: a number, one with a percent sign (50% is 50), or a switch's state.
std::optional<double> parse_reading(std::string const& cell);

// Empty, or a word for no value, such as NaN, NA, null or #N/A.
bool is_missing(std::string_view cell);

// A heading in lower case, without a unit in brackets.
std::string csv_heading(std::string_view cell);

// Also a mistyped number, which must be refused and not passed over as a title.
bool looks_numeric(std::string const& cell);

// A cell that a spreadsheet shows as this text, and never runs as a formula.
std::string csv_text(std::string_view text);

}  // namespace yoke::io
