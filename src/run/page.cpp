#include "page.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace yoke::run {
namespace {

char const* const style =
#include "page.css.inc"
    ;
char const* const functions =
#include "page.js.inc"
    ;

// Escapes every '<', so that no string can close the script element that holds the JSON.
std::string embeddable(Json const& data) {
  std::string text;
  for (char const c : data.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  return text;
}

}  // namespace

std::string render_page(std::string const& title, Json const& data, std::string const& script) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
<main><h1>{0}</h1><noscript>This page needs JavaScript.</noscript></main>
<script id="run" type="application/json">{2}</script>
<script>{3}</script>
<script>{4}</script>
</html>
)",
                     title, style, embeddable(data), functions, script);
}

std::vector<std::size_t> thinned_rows(std::size_t rows, std::size_t most) {
  std::vector<std::size_t> picked(std::min(rows, most));
  for (std::size_t i = 1; i < picked.size(); ++i) picked[i] = i * (rows - 1) / (picked.size() - 1);
  return picked;
}

}  // namespace yoke::run
