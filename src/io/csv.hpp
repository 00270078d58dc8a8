#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "yoke/io/files.hpp"

namespace yoke::io {

using Cells = std::vector<std::string>;

// Tells the header and the data of one kind of table from any title rows above them.
struct TableLayout {
  // Returns more than 0 for a possible header. The highest score wins, and the later row on a tie.
  std::function<int(Cells const&)> header_score;
  // Returns whether a row that is no header is data.
  std::function<bool(Cells const&)> is_data;
};

// Reads a table as people and spreadsheets save it: UTF-8, with cells separated by commas,
// semicolons, tabs, bars or spaces, and any line ends. It skips titles, empty rows and "#"
// comments. Every error is an InputError that names the file and the line.
class CsvReader {
 public:
  // Starts at the top of the text. Call find_table() next.
  CsvReader(std::string text, std::string origin);

  // The header is the row that has one of `names`, which are in lower case. Without one, the data
  // start at the first row that ends in a number.
  CsvReader(std::string text, std::string origin, std::vector<std::string> const& names);

  // Moves to just after the header, which may be a comment as NumPy writes it. If there is none, it
  // moves to just before the first data. Returns false if it finds neither in the first 100 rows.
  bool find_table(TableLayout const& layout);

  // Returns the headings as they are written, or none if there is no header.
  [[nodiscard]] Cells const& header() const { return header_; }

  // Returns the cells of the file's last row, which shows the data's shape since it is no title.
  [[nodiscard]] Cells const& last_cells() const { return last_cells_; }

  // The column whose heading is `name` in any case, with or without a unit in brackets.
  [[nodiscard]] std::optional<std::size_t> column(std::string const& name) const;
  // That of the first of the names which has one.
  [[nodiscard]] std::optional<std::size_t> first_column(Cells const& names) const;

  // From now on, a row such as #a,b,1 is data if it is shaped like the last row. For a table of
  // names, which may start with "#".
  void take_hash_rows(bool take) { takes_hash_rows_ = take; }

  // Moves to the next row of data, if there is one.
  bool next();

  struct Place {
    std::size_t offset = 0;
    std::size_t line = 0;  // The number of the last line that was read.
  };

  // After return_to(), next() gives the row that followed the place.
  [[nodiscard]] Place place() const { return place_; }
  void return_to(Place place) { place_ = place; }

  [[nodiscard]] bool at_last_row();
  [[nodiscard]] std::size_t line() const { return place_.line; }

  // Returns the cells of the current row, without trailing empty ones.
  [[nodiscard]] Cells const& cells() const { return cells_; }

  // Returns whether the row would have been a comment without take_hash_rows().
  [[nodiscard]] bool is_hash_row() const { return commented_; }

  // Throws if the cell is empty or missing.
  [[nodiscard]] std::string const& cell(std::size_t column) const;

  // These accept a decimal comma too, but throw if a comma or point could separate thousands.
  [[nodiscard]] double number(std::size_t column) const;
  [[nodiscard]] double finite_number(std::size_t column, double largest) const;

  // Like number(), but accepts what parse_reading() does, and returns NaN for a missing value.
  [[nodiscard]] double reading(std::size_t column) const;

  [[noreturn]] void refuse(std::string const& complaint) const;

 private:
  struct Mark {
    std::string example;    // A number in which this decimal mark was seen.
    bool doubtful = false;  // It could be a thousands separator, as in 1.250.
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
  bool commented_ = false;  // Whether the last row read is a comment.
  bool takes_hash_rows_ = false;
  mutable Mark point_, comma_;
};

// Guesses a line's separator. Tabs that are not padding, semicolons and bars win over commas, which
// are then decimal marks. A line with none of these is separated by spaces.
char separator_of(std::string_view line);

// Parses a number with a decimal point or comma.
std::optional<double> parse_cell(std::string const& cell);

// Parses true, on or yes, and their opposites, in any letter case.
std::optional<bool> parse_switch(std::string_view cell);

// Parses a sensor reading: a number, a percentage (50% is 50), or a switch's state as 1 or 0.
std::optional<double> parse_reading(std::string const& cell);

// Returns whether the cell is empty or a word for a missing value, such as NaN, NA, null or #N/A.
bool is_missing(std::string_view cell);

// A heading in lower case, without a unit in brackets.
std::string csv_heading(std::string_view cell);

// Is also true for a mistyped number, which must be reported and not skipped as a title.
bool looks_numeric(std::string const& cell);

// Quotes text as a cell that a spreadsheet shows as it is, and never runs as a formula.
std::string csv_text(std::string_view text);

}  // namespace yoke::io
