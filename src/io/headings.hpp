#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace yoke::io {

// Returns the indices of the headings that match a name, in any letter case. If none matches
// exactly, the name or the heading may omit a unit: "temp" finds "Temp (C)" and "Temp, C".
// Different units never match, and the index in "q[0]" is not a unit.
std::vector<std::size_t> find_heading(std::vector<std::string> const& headings,
                                      std::string_view name);

// Returns the heading in lower case, without its unit.
std::string heading_stem(std::string_view heading);

}  // namespace yoke::io
