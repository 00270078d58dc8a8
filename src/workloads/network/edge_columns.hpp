#pragma once

#include <array>
#include <optional>

#include "io/csv.hpp"
#include "wiring_file.hpp"

namespace yoke::network {

// The keys of network.columns.
constexpr std::array<char const*, 7> edge_roles = {"source",      "target", "weight", "sign",
                                                   "transmitter", "type",   "delay"};

// What each column of an edge list means.
class EdgeColumns {
 public:
  enum class Direction { forward, both_ways, backward };

  // Finds the header and the columns, and leaves `table` just before its first edge.
  EdgeColumns(io::CsvReader& table, std::string origin, WiringOptions const& options);

  // Return the signed weight and the direction of the edge in the table's current row.
  [[nodiscard]] double weight(io::CsvReader const& table, double largest) const;
  [[nodiscard]] Direction direction(io::CsvReader const& table);

  // Whether delays are wanted and there, and the current row's in steps.
  [[nodiscard]] bool has_delays() const { return delay_ && options_.step > 0; }
  [[nodiscard]] int delay(io::CsvReader const& table) const;

  bool counts_synapses = false;
  std::size_t source = 0, target = 1, width = 0;
  std::vector<std::string> warnings;

 private:
  void assign(io::Cells const& header, io::CsvReader const& table);
  void check_unused_columns(io::CsvReader& table);
  [[nodiscard]] double transmitter_sign(io::CsvReader const& table) const;

  std::string origin_;
  WiringOptions const& options_;
  std::optional<std::size_t> weight_, sign_, transmitter_, type_, delay_;
  bool warned_of_type_ = false;
};

}  // namespace yoke::network
