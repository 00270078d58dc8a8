#pragma once

#include <string>

namespace yoke::io {

// Returns the table part of a dotted key, with its final dot.
inline std::string table_of(std::string const& key) { return key.substr(0, key.rfind('.') + 1); }

inline std::string name_of(std::string const& key) { return key.substr(key.rfind('.') + 1); }

inline bool lies_under(std::string const& key, std::string const& table) {
  return key.rfind(table + '.', 0) == 0;
}

}  // namespace yoke::io
