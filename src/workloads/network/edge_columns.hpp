#pragma once

#include <array>
#include <optional>

#include "io/csv.hpp"
#include "wiring_file.hpp"

namespace yoke::network {

// The keys of network.columns.
constexpr std::array<char const*, 6> edge_roles = {"source", "target",      "weight",
                                                   "sign",   "transmitter", "type"};

// What each column of an edge list means.
class EdgeColumns {
 public:
  enum class Direction { forward, both_ways, backward };

  // Finds the table, and leaves it before its first edge.
  EdgeColumns(io::CsvReader& table, std::string origin, WiringOptions const& options);

  // These two are of the table's current row. The weight has its sign.
  [[nodiscard]] double weight(io::CsvReader const& table, double largest) const;
  [[nodiscard]] Direction direction(io::CsvReader const& table);

  std::size_t source = 0, target = 1, width = 0;
  std::vector<std::string> warnings;

 private:
  void assign(io::Cells const& header, io::CsvReader const& table);
  void account_for_the_rest(io::CsvReader& table);
  [[nodiscard]] double transmitter_sign(io::CsvReader const& table) const;

  std::string origin_;
  WiringOptions const& options_;
  std::optional<std::size_t> weight_, sign_, transmitter_, type_;
  bool told_of_type_ = false;
};

}  // namespace yoke::network
