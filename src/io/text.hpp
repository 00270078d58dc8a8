#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke::io {

std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text, std::string_view characters = " \t\r\n");

// The parts between any of `separators`, empty ones too.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// Without a byte order mark. Throws InputError if the text is UTF-16, or no text at all.
std::string_view utf8_content(std::string_view text, std::string const& origin);

// Whether text that begins with "#" is a cell such as #N/A or #DIV/0!, and so no comment.
bool is_spreadsheet_error(std::string_view text);

// The whole text as a number. Exponents may be Fortran's: 1.5D+02 and 1.5-300.
std::optional<double> parse_number(std::string_view text);

// Also from 3.0 or 3e2.
std::optional<std::int64_t> parse_whole_number(std::string_view text);

// The user's text for a message: quoted, cut short, and with control characters spelt out.
std::string excerpt(std::string_view text);

// The word that is fewest edits from `text`, unless it would take more than `max_edits`.
std::optional<std::string> nearest(std::string_view text, std::vector<std::string> const& words,
                                   std::size_t max_edits = std::string::npos);

// "1.5 GB"
std::string format_bytes(double bytes);

// In seconds, from "90", "90s", "45m", "1.5h", "2d", or as Slurm writes a time: "45:00", "1:30:00"
// and "2-00:00:00".
std::optional<double> parse_duration(std::string_view text);

// "42 s", "3 min 20 s", "2 h 5 min"
std::string format_duration(double seconds);

}  // namespace yoke::io
