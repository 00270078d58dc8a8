// Finds a table's separator, and where the table starts in its file.

#include <algorithm>

#include "csv.hpp"
#include "text.hpp"
#include "yoke/core/error.hpp"

namespace yoke::io {

char separator_of(std::string_view line) {
  constexpr std::string_view by_rank = " ,|;\t";
  std::size_t rank = 0;
  bool quoted = false;
  char before = 0;
  for (char const c : line) {
    quoted = quoted != (c == '"');
    bool const pads = c == '\t' && (before == ',' || before == ';' || before == '|');
    if (pads) continue;
    if (std::size_t const own = by_rank.find(c); !quoted && own != std::string_view::npos)
      rank = std::max(rank, own);
    before = c;
  }
  return by_rank[rank];
}

CsvReader::CsvReader(std::string text, std::string origin)
    : text_(std::move(text)), origin_(std::move(origin)) {
  place_.offset = text_.size() - utf8_content(text_, origin_).size();
  read_last_row();
}

CsvReader::CsvReader(std::string text, std::string origin, std::vector<std::string> const& names)
    : CsvReader(std::move(text), std::move(origin)) {
  auto const is_header = [&](Cells const& cells) {
    return std::any_of(cells.begin(), cells.end(), [&](std::string const& cell) {
      return std::count(names.begin(), names.end(), csv_heading(cell)) > 0;
    });
  };
  auto const ends_in_number = [](Cells const& cells) { return looks_numeric(cells.back()); };
  if (!find_table({is_header, ends_in_number}))
    throw InputError(origin_ + " does not begin with a header or with numbers");
}

// Trailing comments are skipped. If every line looks like a comment, the last line is used.
void CsvReader::read_last_row() {
  Place const top = place_;
  std::optional<std::size_t> chosen;
  std::string_view rest = text_;
  while (rest.size() > top.offset) {
    std::size_t const start = std::max(rest.find_last_of("\r\n") + 1, top.offset);
    std::string_view const line = trim(rest.substr(start));
    rest = rest.substr(0, start == 0 ? 0 : start - 1);
    if (trim(line, " \t,;|").empty()) continue;
    bool const is_comment =
        line[0] == '#' && !is_spreadsheet_error(line.substr(0, line.find_first_of(",;|\t")));
    if (chosen && is_comment) continue;
    chosen = start;
    separator_ = separator_of(line);
    if (!is_comment) break;
  }
  if (!chosen) return;
  // Line numbers are not known here, so any error is left for the pass from the top to report.
  try {
    place_.offset = *chosen;
    read_row();
    last_cells_ = cells_;
  } catch (InputError const&) {
    last_cells_.clear();
  }
  if (last_cells_.size() == 1) separator_ = ',';
  place_ = top;
}

bool CsvReader::is_shaped_like_last_row() const {
  return cells_.size() == last_cells_.size() &&
         std::equal(cells_.begin() + 1, cells_.end(), last_cells_.begin() + 1,
                    [](auto const& cell, auto const& model) {
                      return !parse_cell(model) || looks_numeric(cell) || cell.rfind('#', 0) == 0;
                    });
}

// A title such as "Run 2" may pass for data, so data end the search only below a header.
bool CsvReader::find_table(TableLayout const& layout) {
  constexpr int most_title_rows = 100;
  std::optional<Place> start;
  int best = 0;
  for (int rows = 0; rows < most_title_rows && place_.offset < text_.size();) {
    Place const before = place_;
    read_row();
    if (commented_ && !cells_.empty() && (cells_[0] == "#" || cells_[0].rfind("# ", 0) == 0)) {
      cells_[0] = trim(cells_[0], "# ");
      if (cells_[0].empty()) cells_.erase(cells_.begin());
    } else if (commented_ && takes_hash_rows_ && is_shaped_like_last_row()) {
      commented_ = false;
    }
    if (cells_.empty() || (commented_ && cells_.size() != last_cells_.size())) continue;
    rows += commented_ ? 0 : 1;
    // Scores are doubled so that a commented header loses a tie with an uncommented one.
    if (int const score = 2 * layout.header_score(cells_); score > 0) {
      if (score - int{commented_} < best) continue;
      best = score - int{commented_};
      header_ = cells_;
      start = place_;
    } else if (!commented_ && layout.is_data(cells_)) {
      if (best > 0) break;
      if (!start) start = before;
    }
  }
  if (!start) return false;
  place_ = *start;
  if (header_.size() == 1) separator_ = ';';  // In a lone column, commas are decimal.
  return true;
}

}  // namespace yoke::io
