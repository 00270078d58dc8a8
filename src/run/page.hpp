#pragma once

#include "yoke/run/workload.hpp"

namespace yoke::run {

// Returns a page that needs no network. Its script gets the data as `run`, and draws into `main`
// with the functions of page.js. The title must be the program's own text, and not the user's.
std::string render_page(std::string const& title, Json const& data, std::string const& script);

// Returns up to `most` evenly spaced rows of so many, with the first and the last. A plot has only
// so many pixels.
std::vector<std::size_t> thinned_rows(std::size_t rows, std::size_t most);

}  // namespace yoke::run
