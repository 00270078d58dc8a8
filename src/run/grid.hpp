#pragma once

#include <string>
#include <vector>

#include "yoke/io/deck.hpp"

namespace yoke::run {

// Every combination of some keys' values. The last key's value changes fastest.
class Grid {
 public:
  static constexpr std::size_t most_points = 10'000;

  // Each axis is "key=a,b,c", where 1..5 stands for whole numbers. Throws InputError for a bad one.
  explicit Grid(std::vector<std::string> const& axes);

  struct Setting {
    std::string key, value;  // The value is as the user typed it.
  };

  [[nodiscard]] std::size_t points() const { return points_; }
  [[nodiscard]] std::vector<Setting> settings(std::size_t point) const;
  [[nodiscard]] std::vector<std::string> values(std::string const& key) const;  // May be none.
  [[nodiscard]] io::Deck deck_of(std::size_t point, io::Deck deck) const;

  // Names the point's folder. It depends on the settings alone, so a grid can grow.
  [[nodiscard]] std::string name_of(std::size_t point) const;

 private:
  struct Axis {
    std::string key;
    std::vector<std::string> values;
  };

  std::vector<Axis> axes_;
  std::size_t points_ = 1;
};

}  // namespace yoke::run
