#include <fmt/format.h>

#include <cmath>

#include "config.hpp"
#include "io/csv.hpp"
#include "io/text.hpp"

namespace yoke::tasep {
namespace {

double occupancy_in(io::CsvReader const& table, std::size_t column) {
  double const value = table.reading(column);
  if (value != 0 && value != 1)
    table.refuse(fmt::format("{} is neither 0 nor 1", io::excerpt(table.cell(column))));
  return value;
}

// A quantity that a table gives for each site.
struct SiteValue {
  std::vector<std::string> headings;
  double (*read)(io::CsvReader const& table, std::size_t column);
};

io::CsvReader open_table(std::string text, io::Path const& path, SiteValue const& kind) {
  std::vector<std::string> headings = kind.headings;
  headings.emplace_back("site");
  return {std::move(text), path.string(), headings};
}

std::string text_of(io::Path const& path, int sites) {
  return io::read_text(path, (1U << 24U) + std::size_t{100} * sites);
}

// Without a header, the values are one row, one column, or the last column after the sites'
// numbers.
std::vector<float> values_in(io::CsvReader table, SiteValue const& kind, int sites) {
  auto value = table.first_column(kind.headings);
  std::string const heading = '"' + kind.headings[0] + '"';
  auto site = table.column("site");
  bool const named = value.has_value();
  std::vector<float> values;
  if (!table.next()) return values;
  std::size_t const width = table.cells().size();
  if (!named && width > 2 && table.at_last_row()) {
    for (std::size_t column = 0; column < width; ++column)
      values.push_back(static_cast<float>(kind.read(table, column)));
    return values;
  }
  if (!named) {
    if (width > 2 || site == width - 1)
      table.refuse("which column holds the values? Head it " + heading);
    value = width - 1;
    if (width == 2) site = 0;
  }
  double const first_site = site ? table.number(*site) : 0;
  std::string const hint = named ? "" : ". If that is a decimal comma, head the column " + heading;
  std::size_t const first_line = table.line();
  std::size_t lines = 0;
  do {
    lines = table.line() - first_line + 1;
    if (!named && table.cells().size() > width) {
      table.refuse(fmt::format("more cells than in the first row{}", hint));
    }
    double const expected = first_site + static_cast<double>(values.size());
    if (site && table.number(*site) != expected) {
      table.refuse(
          fmt::format("site {} where site {} should be{}", table.number(*site), expected, hint));
    }
    values.push_back(static_cast<float>(kind.read(table, *value)));
  } while (table.next());
  if (!site && static_cast<int>(lines) == sites && values.size() + 1 == lines) {
    table.refuse("one row above is empty: fill in its value, or take the row out");
  }
  return values;
}

// Whether the table has the sites' numbers, and beside them only an unheaded index or remarks.
bool lists_sites(io::CsvReader table) {
  auto const site = table.column("site");
  while (site && table.next()) {
    for (std::size_t column = table.header()[0].empty() ? 1 : 0; column < table.cells().size();
         ++column) {
      if (column != *site && io::parse_reading(table.cells()[column])) return false;
    }
  }
  return site.has_value();
}

std::vector<std::uint8_t> listed_sites(io::CsvReader table, int sites) {
  std::vector<std::uint8_t> occupied(sites);
  while (table.next()) {
    double const site = table.number(table.column("site").value());
    if (!(site >= 1 && site <= sites) || site != std::floor(site))
      table.refuse(fmt::format("{} is not a site from 1 to {}", site, sites));
    if (occupied[static_cast<int>(site) - 1]++ != 0)
      table.refuse(fmt::format("site {} is listed twice", site));
  }
  return occupied;
}

}  // namespace

double rate_in(io::CsvReader const& table, std::size_t column) {
  double const rate = table.number(column);
  if (!(rate >= 0 && rate <= Model::max_rate)) {
    table.refuse(fmt::format("the rate is {}; it must be from 0 to {:g}", rate, Model::max_rate));
  }
  return rate;
}

std::vector<float> read_rates(io::Path const& path, int sites, bool ring) {
  SiteValue const kind{{"rate", "rates"}, rate_in};
  auto rates = values_in(open_table(text_of(path, sites), path, kind), kind, sites);
  if (auto const count = static_cast<int>(rates.size());
      count != sites && (ring || count != sites - 1)) {
    throw InputError(fmt::format(
        "{}: tasep.rates has {} rates, and tasep.sites is {}; it must have one for each site{}",
        path.string(), count, sites, ring ? " of a ring" : ", or for each but the last"));
  }
  return rates;
}

std::vector<std::uint8_t> read_start(io::Path const& path, int sites) {
  SiteValue const kind{{"occupied", "occupancy", "density", "start"}, occupancy_in};
  std::string text = text_of(path, sites);
  std::vector<std::uint8_t> occupied;
  std::string_view const word = io::trim(io::utf8_content(text, path.string()));
  if (word.find_first_not_of("01") == std::string::npos) {
    for (char const digit : word) occupied.push_back(digit == '1' ? 1 : 0);
  } else {
    io::CsvReader table = open_table(std::move(text), path, kind);
    if (!table.first_column(kind.headings) && lists_sites(table))
      return listed_sites(std::move(table), sites);
    for (float const value : values_in(std::move(table), kind, sites))
      occupied.push_back(value != 0 ? 1 : 0);
  }
  if (static_cast<int>(occupied.size()) != sites) {
    throw InputError(fmt::format("{}: tasep.start has {} sites, and tasep.sites is {}",
                                 path.string(), occupied.size(), sites));
  }
  return occupied;
}

}  // namespace yoke::tasep
