#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::io {

std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text, std::string_view characters = " \t\r\n");

// Splits the text at each of the characters in `separators`, and keeps empty parts.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// Returns the text without its byte order mark. Throws InputError if it is UTF-16 or binary.
std::string_view utf8_content(std::string_view text, std::string const& origin);

// Whether text that begins with "#" is a cell such as #N/A or #DIV/0!, and so no comment.
bool is_spreadsheet_error(std::string_view text);

// Parses the whole text as a number. Exponents may be Fortran's: 1.5D+02 and 1.5-300.
std::optional<double> parse_number(std::string_view text);

// Parses an integer, which may be written as 3.0 or 3e2.
std::optional<std::int64_t> parse_whole_number(std::string_view text);

// Quotes the user's text for a message, cut short and with control characters escaped.
std::string excerpt(std::string_view text);

// The word that is fewest edits from `text`, unless it would take more than `max_edits`.
std::optional<std::string> nearest(std::string_view text, std::vector<std::string> const& words,
                                   std::size_t max_edits = std::string::npos);

// Formats a size in decimal units, as in "1.5 GB".
std::string format_bytes(double bytes);

// Returns the seconds in "90", "90s", "45m", "1.5h" or "2d", or in Slurm's "45:00", "1:30:00" or
// "2-00:00:00".
std::optional<double> parse_duration(std::string_view text);

// Formats a time as in "42 s", "3 min 20 s" or "2 h 5 min".
std::string format_duration(double seconds);

}  // namespace yoke::io
