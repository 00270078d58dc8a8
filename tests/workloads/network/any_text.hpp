#pragma once

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <stdexcept>

#include "workloads/network/tables.hpp"
#include "workloads/network/wiring_file.hpp"
#include "yoke/core/error.hpp"

namespace yoke::network {

template <class Numbers>
bool all_finite(Numbers const& numbers) {
  return std::all_of(numbers.begin(), numbers.end(),
                     [](double x) { return std::abs(x) <= FLT_MAX; });
}

inline bool is_sound(WiringFile const& file) {
  auto const& [starts, columns, values] = file.matrix;
  int const rows = file.matrix.rows();
  bool sound = rows > 0 && rows == file.names.count() && starts[0] == 0 && all_finite(values) &&
               starts.back() == static_cast<std::int64_t>(columns.size()) &&
               columns.size() == values.size();
  for (int row = 0; sound && row < rows; ++row) {
    sound =
        starts[row] <= starts[row + 1] && (row > 100 || file.names.find(file.names[row]) == row);
    for (auto i = starts[row]; sound && i < starts[row + 1]; ++i) {
      sound = columns[i] > (i == starts[row] ? -1 : columns[i - 1]) && columns[i] < rows;
    }
  }
  return sound;
}

// Gives the text to every reader. Each must refuse it by its origin, or return something sound;
// otherwise this throws. Returns how many took it.
inline int read_every_way(std::string const& text) {
  int taken = 0;
  auto const attempt = [&](auto const& read_soundly) {
    try {
      if (!read_soundly()) throw std::logic_error("a reader returned something unsound");
      ++taken;
    } catch (InputError const& error) {
      if (std::string(error.what()).rfind("origin", 0) != 0) throw std::logic_error(error.what());
    }
  };
  for (Format const format :
       {Format::automatic, Format::matrix_market, Format::edges, Format::lists}) {
    attempt([&] { return is_sound(read_wiring(text, "origin", {format}, {1e6, FLT_MAX})); });
  }
  attempt([&] {
    return is_sound(read_wiring(text, "origin", {Format::edges, 3}, {1e6, FLT_MAX}));
  });
  attempt([&] {
    WiringOptions options;
    options.step = 0.1;
    WiringFile const file = read_edge_list(text, "origin", options, {1e6, FLT_MAX});
    return file.delayed.size() == file.delays.size() &&
           std::all_of(file.delays.begin(), file.delays.end(),
                       [](int delay) { return delay >= 1 && delay <= longest_delay; });
  });
  for (Names const& names : {Names(3, 1), Names({"a", "b", "c"})}) {
    attempt([&] {
      auto const values = read_values(text, "origin", names, 2);
      return values.size() == 6 && all_finite(values);
    });
    attempt([&] {
      Feed const feed = read_feed(text, "origin", names);
      return feed.rows() * feed.neurons.size() == feed.values.size() && all_finite(feed.values);
    });
  }
  return taken;
}

}  // namespace yoke::network
