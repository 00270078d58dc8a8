#include <fmt/format.h>

#include "config.hpp"
#include "io/csv.hpp"

namespace yoke::tasep {
namespace {

float rate_in(io::CsvReader const& table, std::size_t column) {
  double const rate = table.number(column);
  if (!(rate >= 0 && rate <= Model::max_rate)) {
    table.refuse(fmt::format("the rate is {}; it must be from 0 to {:g}", rate, Model::max_rate));
  }
  return static_cast<float>(rate);
}

// Without a header, the rates are one row, one column, or the last column after the sites' numbers.
std::vector<float> rates_in(io::CsvReader table, int sites) {
  auto rate = table.column("rate") ? table.column("rate") : table.column("rates");
  auto site = table.column("site");
  bool const named = rate.has_value();
  std::vector<float> rates;
  if (!table.next()) return rates;
  std::size_t const width = table.cells().size();
  if (!named && width > 2 && table.at_last_row()) {
    for (std::size_t column = 0; column < width; ++column) rates.push_back(rate_in(table, column));
    return rates;
  }
  if (!named) {
    if (width > 2 || site == width - 1)
      table.refuse("which column holds the rates? Head it \"rate\"");
    rate = width - 1;
    if (width == 2) site = 0;
  }
  double const first_site = site ? table.number(*site) : 0;
  char const* const hint = named ? "" : ". If that is a decimal comma, head the column \"rate\"";
  std::size_t const first_line = table.line();
  std::size_t lines = 0;
  do {
    lines = table.line() - first_line + 1;
    if (!named && table.cells().size() > width) {
      table.refuse(fmt::format("more cells than in the first row{}", hint));
    }
    double const expected = first_site + static_cast<double>(rates.size());
    if (site && table.number(*site) != expected) {
      table.refuse(
          fmt::format("site {} where site {} should be{}", table.number(*site), expected, hint));
    }
    rates.push_back(rate_in(table, *rate));
  } while (table.next());
  if (!site && static_cast<int>(lines) == sites && rates.size() + 1 == lines) {
    table.refuse("one row above is empty: fill in its rate, or take the row out");
  }
  return rates;
}

}  // namespace

std::vector<float> read_rates(io::Path const& path, int sites) {
  std::size_t const most_bytes = (1U << 24U) + std::size_t{100} * sites;
  auto rates =
      rates_in({io::read_text(path, most_bytes), path.string(), {"rate", "rates", "site"}}, sites);
  if (auto const count = static_cast<int>(rates.size()); count != sites && count != sites - 1) {
    throw InputError(
        fmt::format("{}: tasep.rates has {} rates, and tasep.sites is {}; it must have "
                    "one for each site, or for each but the last",
                    path.string(), count, sites));
  }
  return rates;
}

}  // namespace yoke::tasep
