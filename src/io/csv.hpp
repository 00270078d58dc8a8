#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"

namespace yoke::io {

using Cells = std::vector<std::string>;

// How to know a kind of table under its titles.
struct TableLayout {
  // Above 0 for a row that may be the header. The highest wins, and of equals the later.
  std::function<int(Cells const&)> header_score;
  // Whether any other row is data.
  std::function<bool(Cells const&)> is_data;
};

// A table as people and spreadsheets save it: UTF-8, cells parted by commas, semicolons, tabs,
// bars or spaces, with any line ends. Titles above it, empty rows and "#" comments are passed over.
// Every complaint is an InputError that names the file and the line.
class CsvReader {
 public:
  // Starts at the top. find_table() comes next.
  CsvReader(std::string text, std::string origin);

  // The header is the row that has one of `names`, which are in lower case. Without one, the data
  // start at the first row that ends in a number.
  CsvReader(std::string text, std::string origin, std::vector<std::string> const& names);

  // Moves to just after the header, which may be a comment as NumPy writes it. If there is none, it
  // moves to just before the first data. Returns false if it finds neither in the first 100 rows.
  bool find_table(TableLayout const& layout);

  // As they are written. None if there is no header.
  [[nodiscard]] Cells const& header() const { return header_; }

  // Of the row that comes last in the file, and so is no title.
  [[nodiscard]] Cells const& last_cells() const { return last_cells_; }

  // The column whose heading is `name` in any case, with or without a unit in brackets.
  [[nodiscard]] std::optional<std::size_t> column(std::string const& name) const;

  // From now on, a row such as #a,b,1 is data if it is shaped like the last row. For a table of
  // names, which may start with "#".
  void take_hash_rows(bool take) { takes_hash_rows_ = take; }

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
  [[nodiscard]] Cells const& cells() const { return cells_; }

  // Whether the row is there only by take_hash_rows().
  [[nodiscard]] bool is_hash_row() const { return commented_; }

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
  void read_last_row();
  void read_row();
  void read_quoted(std::string& cell);
  [[nodiscard]] bool at_comment() const;
  [[nodiscard]] bool is_shaped_like_last_row() const;
  void require_width() const;

  std::string text_, origin_;
  Place place_;
  char separator_ = ',';
  Cells header_, cells_, last_cells_;
  bool commented_ = false;  // The row that was read last.
  bool takes_hash_rows_ = false;
  mutable Mark point_, comma_;
};

// Commas separate, unless semicolons, bars or bare tabs do: then a comma is a decimal mark. A line
// with none of them has spaces.
char separator_of(std::string_view line);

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
