#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace yoke::io {

// The places of the headings that a name stands for, in any letter case. Only if none is the name
// itself may a unit be left out, on either side: "temp" finds "Temp (C)" and "Temp, C". Units that
// differ never match, and the index of "q[0]" is no unit.
std::vector<std::size_t> find_heading(std::vector<std::string> const& headings,
                                      std::string_view name);

// In lower case, and without its unit.
std::string heading_stem(std::string_view heading);

}  // namespace yoke::io
