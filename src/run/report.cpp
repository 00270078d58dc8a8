#include <fmt/format.h>

#include <ctime>

#include "folder.hpp"
#include "page.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::run {
namespace {

char const* const report_script =
#include "report.js.inc"
    ;

Json thinned(io::Table const& history) {
  auto const rows = thinned_rows(history.rows(), 2000);
  Json columns = Json::object();
  for (std::size_t column = 0; column < history.columns.size(); ++column) {
    Json& values = columns[history.columns[column].name] = Json::array();
    for (std::size_t const row : rows) values.push_back(history.at(row, column));
  }
  return columns;
}

}  // namespace

std::string render_report(Json const& summary, Findings const& findings, io::Table const& history,
                          std::string const& deck, bool is_live) {
  Json data = {{"summary", summary},
               {"headline", findings.headline},
               {"deck", deck},
               {"history", thinned(history)},
               {"scene", findings.scene ? findings.scene() : Json()},
               {"plots", Json::array()},
               {"phases", Json::array()}};
  for (Plot const& plot : findings.plots) {
    data["plots"].push_back({{"title", plot.title}, {"x", plot.x}, {"series", plot.series}});
    if (!plot.band.empty()) data["plots"].back()["error"] = data["history"][plot.band];
  }
  for (Phase const& phase : findings.phases) {
    data["phases"].push_back({{"name", phase.name}, {"seconds", phase.seconds}});
  }
  if (is_live) data["written"] = std::time(nullptr);
  return render_page(
      "yoke report", data,
      fmt::format("{}drawHeading();\n{}\ndrawRest();", report_script, findings.script));
}

}  // namespace yoke::run
