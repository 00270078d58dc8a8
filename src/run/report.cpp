#include <fmt/format.h>

#include "folder.hpp"
#include "yoke/run/findings.hpp"

namespace yoke::run {
namespace {

char const* const style =
#include "report.css.inc"
    ;
char const* const script =
#include "report.js.inc"
    ;

// Picks evenly spaced rows, including the first and last, since a plot has only so many pixels.
Json thinned(io::Table const& history) {
  constexpr std::size_t max_rows = 2000;
  std::size_t const rows = std::min(history.rows(), max_rows);
  Json columns = Json::object();
  for (std::size_t column = 0; column < history.columns.size(); ++column) {
    std::vector<double> values(rows);
    for (std::size_t i = 0; i < rows; ++i) {
      values[i] = history.at(i == 0 ? 0 : i * (history.rows() - 1) / (rows - 1), column);
    }
    columns[history.columns[column].name] = values;
  }
  return columns;
}

// Escapes every '<', so that no string can close the script element that holds the JSON.
std::string embeddable(Json const& data) {
  std::string text;
  for (char const c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  return text;
}

}  // namespace

std::string render_report(Json const& summary, Findings const& findings, io::Table const& history,
                          std::string const& deck) {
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
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>yoke report</title>
<style>{}</style>
<main><noscript>This report needs JavaScript. Its numbers are in summary.json.</noscript></main>
<script id="run" type="application/json">{}</script>
<script>{}</script>
<script>drawHeading();
{}
drawRest();</script>
</html>
)",
                     style, embeddable(data), script, findings.script);
}

}  // namespace yoke::run
